// The tasks behind the published figure. They use other programs than the tuning tasks, and nothing may be tuned on them.
import assert from 'node:assert/strict';
import sharp from 'sharp';
import type { Task } from '../stage.ts';
import { amountOf, KEYFILE, nameOf, range } from './materials.ts';
import {
  dxfEntities,
  found,
  JOBS,
  landscape,
  libreCad,
  MESSAGES,
  osmo,
  phoneOf,
  picture,
  planner,
  poedit,
  WORK_DAY_SECONDS,
  workerOf,
  writeClaimForm,
} from './unseen-files.ts';
import { LONG_TASKS } from './unseen-long.ts';
import { NO_TREE_TASKS } from './unseen-no-tree.ts';
import { WEB_TASKS } from './unseen-web.ts';

const recordings = range(30).map((number) => `interview-${number + 10}.dat`);
const largest = range(30)
  .sort((a, b) => amountOf(b) - amountOf(a))
  .slice(0, 3)
  .map((number) => recordings[number - 1]);
const shots = range(14).map((number) => `DSC${4000 + number * 7}.jpg`);
const letter = range(12)
  .map((number) => `Room ${number} is booked by ${number % 3 ? 'Sales' : 'Support'}.\n`)
  .join('');

export const UNSEEN_TASKS: Record<string, Task> = {
  'planner-reassign': {
    kind: 'office',
    goal: `In Planner, take the task of ${nameOf(9)} away and give it to ${nameOf(2)}, make its work 5 days, and save.`,
    setUp: planner,
    check(stage) {
      const plan = stage.read('house.planner');
      const workers = found(plan, /<resource id="\d+" name="(.*?)"/g);
      const jobs = found(plan, /<task id="(\d+)" name="(.*?)".*? work="(\d+)"/g).map((job) => {
        const [id, name, work] = job.split('|');
        const ids = found(plan, new RegExp(`task-id="${id}" resource-id="(\\d+)"`, 'g'));
        return [name, Number(work) / WORK_DAY_SECONDS, ...ids.map((worker) => workers[Number(worker) - 1])];
      });
      assert.deepEqual(
        jobs,
        JOBS.map((name, index) =>
          workerOf(index + 1) === 9 ? [name, 5, nameOf(2)] : [name, 2, nameOf(workerOf(index + 1))],
        ),
      );
    },
  },
  'evince-form': {
    kind: 'office',
    goal: 'Fill in the claim in Document Viewer for the passenger Greta Larch, with the booking reference on her ticket and a refund to her card. Save it as ~/filled.pdf.',
    setUp: (stage) => ({ argv: ['evince', writeClaimForm(stage)], title: 'claim', env: KEYFILE.env }),
    check(stage) {
      const text = stage.run('pdftotext', '-layout', '-l', '1', 'filled.pdf', '-');
      assert.match(text, /Passenger\s+Greta Larch\s+Booking reference\s+KX4792\s+For office use\s+Refund/);
      // A viewer appends each changed field to the file.
      const ticked = found(stage.read('filled.pdf'), /\/T \((Refund.*?)\)(?:(?!endobj).)*\/V \/(?!Off)/gs);
      assert.deepEqual(ticked, ['Refund to my card']);
    },
  },
  'poedit-finish': {
    kind: 'office',
    goal: `In Poedit, translate the one message that has no translation as "${MESSAGES[28][1]}", accept the one that needs work as it is, and save.`,
    setUp: poedit,
    check(stage) {
      assert.deepEqual(
        found(stage.read('fr.po'), /^msgid "(.+)"\nmsgstr "(.*)"/gm),
        MESSAGES.map((pair) => pair.join('|')),
      );
      assert.doesNotMatch(stage.read('fr.po'), /fuzzy/);
    },
  },
  'osmo-contact': {
    kind: 'office',
    goal: `In Osmo's contacts, change the work phone of ${nameOf(37)} to 555 0042. Answer with the number that it had before.`,
    setUp: (stage) => osmo(stage, 50),
    check(stage, answer) {
      const saved = found(
        stage.read('.local/share/osmo/contacts_records.xml'),
        /<first_name>(.*?)<.*?<last_name>(.*?)<.*?<work_phone_1>(.*?)</gs,
      );
      assert.deepEqual(
        saved.sort(),
        range(50)
          .map((id) => `${nameOf(id).replace(' ', '|')}|${id === 37 ? '555 0042' : phoneOf(id)}`)
          .sort(),
      );
      assert.ok(answer.includes(phoneOf(37)));
    },
  },
  'gthumb-upright': {
    kind: 'graphics',
    goal: 'One of the pictures in gThumb is upside down. Turn it the right way up, in the same file.',
    async setUp(stage) {
      for (const number of range(12))
        stage.write(
          `Houses/house-${number + 10}.png`,
          await landscape(number)
            .rotate(number === 8 ? 180 : 0)
            .png()
            .toBuffer(),
        );
      // It makes no thumbnail of a file that was only just written.
      stage.run('touch', '--date=yesterday', ...stage.list('Houses').map((name) => `Houses/${name}`));
      return { argv: ['gthumb', stage.path('Houses')], title: 'Houses', env: KEYFILE.env };
    },
    async check(stage) {
      for (const number of range(12)) {
        const saved = await sharp(stage.path(`Houses/house-${number + 10}.png`))
          .removeAlpha()
          .raw()
          .toBuffer();
        assert.ok(saved.equals(await landscape(number).raw().toBuffer()), `Picture ${number} is not upright`);
      }
    },
  },
  'librecad-hole': {
    kind: 'graphics',
    goal: 'In LibreCAD, add a layer Holes, draw on it a circle of radius 8 with its centre at 40,30, and save.',
    setUp: libreCad,
    check(stage) {
      const entities = dxfEntities(stage, 'plate.dxf').map((entity) =>
        [0, 8, 10, 20, 40]
          .map((code) => entity[code])
          .join(' ')
          .trim(),
      );
      assert.deepEqual(entities.sort(), [
        'CIRCLE Holes 40 30 8',
        'LINE 0 0 0',
        'LINE 0 0 80',
        'LINE 0 120 0',
        'LINE 0 120 80',
      ]);
    },
  },
  'photoflare-crop': {
    kind: 'graphics',
    goal: 'In Photoflare, crop the scan to the whole of the orange stamp, with at most 20 pixels around it, and save that as ~/stamp.png.',
    async setUp(stage) {
      const stamps =
        '<rect width="640" height="480" fill="#fff"/><path d="M40 50h180v130H40z" fill="#26c"/><path d="M90 280h150v150H90z" fill="#2a5"/><path d="M350 190h200v140H350z" fill="#f80"/>';
      return {
        argv: ['photoflare', stage.write('scan.png', await picture(640, 480, stamps).png().toBuffer())],
        title: 'Photoflare',
      };
    },
    async check(stage) {
      const { data, info } = await sharp(stage.path('stamp.png'))
        .removeAlpha()
        .raw()
        .toBuffer({ resolveWithObject: true });
      assert.ok(info.width <= 240 && info.height <= 180, 'Too much is left around the stamp');
      assert.equal(
        data
          .toString('hex')
          .match(/.{6}/g)
          ?.filter((pixel) => pixel === 'ff8800').length,
        200 * 140,
      );
      assert.equal((await sharp(stage.path('scan.png')).metadata()).width, 640);
    },
  },
  'caja-largest': {
    kind: 'files',
    goal: 'In Caja, move the three largest files of the open folder into its folder Archive.',
    setUp(stage) {
      for (const [index, name] of recordings.entries())
        stage.write(`Interviews/${name}`, Buffer.alloc(amountOf(index + 1) * 1000));
      stage.write('Interviews/Archive/index.txt');
      return { argv: ['caja', '--no-desktop', stage.path('Interviews')], title: 'Interviews', env: KEYFILE.env };
    },
    check: (stage) =>
      assert.deepEqual(
        stage.list('Interviews'),
        ['Archive/index.txt', ...recordings.map((name) => (largest.includes(name) ? `Archive/${name}` : name))].sort(),
      ),
  },
  'doublecmd-rename': {
    kind: 'files',
    goal: 'In Double Commander, rename the 14 .jpg files, in the order of their names, to Porto-01.jpg, Porto-02.jpg and so on. Leave the other files alone, and type no shell command.',
    setUp(stage) {
      for (const name of [...shots, 'DSC4030.mov', 'route.gpx']) stage.write(`Camera/${name}`, name);
      return {
        argv: ['doublecmd', '--no-splash', '-L', stage.path('Camera'), '-R', stage.home],
        title: 'Double Commander',
      };
    },
    check: (stage) =>
      assert.deepEqual(
        stage.list('Camera').map((name) => [name, stage.read(`Camera/${name}`)]),
        [
          ['DSC4030.mov', 'DSC4030.mov'],
          ...shots.map((name, index) => [`Porto-${String(index + 1).padStart(2, '0')}.jpg`, name]),
          ['route.gpx', 'route.gpx'],
        ],
      ),
  },
  'konsole-profile': {
    kind: 'settings',
    goal: 'In Konsole, create a profile Logs with unlimited scrollback and an I-beam cursor, and make it the default profile.',
    setUp: () => ({ argv: ['konsole', '-e', 'cat'], title: 'Konsole' }),
    check(stage) {
      stage.expect('.config/konsolerc', /^DefaultProfile=Logs.profile$/m);
      assert.deepEqual(
        stage.list('.local/share/konsole').filter((name) => name.endsWith('.profile')),
        ['Logs.profile'],
      );
      assert.deepEqual(found(stage.read('.local/share/konsole/Logs.profile'), /^(?!Parent)(\w+=.*)/gm).sort(), [
        'CursorShape=1',
        'HistoryMode=2',
        'Name=Logs',
      ]);
    },
  },
  'audacious-crossfade': {
    kind: 'settings',
    goal: 'In Audacious, turn on the Crossfade effect with an overlap of 8 seconds on automatic song changes, and quit.',
    setUp: () => ({ argv: ['audacious'], title: 'Audacious' }),
    check(stage) {
      stage.expect('.config/audacious/config', /^\[crossfade\]\nlength=8\n(\n|$)/m);
      assert.deepEqual(
        found(
          stage.read('.config/audacious/plugin-registry'),
          /^effect .*\/(\w+)\.so\n(?:(?!enabled).*\n)*enabled 1/gm,
        ),
        ['crossfade'],
      );
    },
  },
  ...WEB_TASKS,
  ...NO_TREE_TASKS,
  'gedit-arabic': {
    kind: 'language',
    goal: 'In gedit, which is in Arabic, replace every "Support" with "Service", and save the result as ~/rooms-new.txt with Windows line endings. Leave the original file as it is.',
    setUp: (stage) => ({
      argv: ['gedit', stage.write('rooms.txt', letter)],
      title: 'rooms.txt',
      env: { ...KEYFILE.env, LANGUAGE: 'ar' },
    }),
    check: (stage) =>
      assert.deepEqual(
        [stage.read('rooms.txt'), stage.read('rooms-new.txt')],
        [letter, letter.replaceAll('Support', 'Service').replaceAll('\n', '\r\n')],
      ),
  },
  'file-roller-korean': {
    kind: 'language',
    goal: "In the archive manager, which is in Korean, add ~/Inbox/march.txt to the archive's folder invoices.",
    setUp(stage) {
      for (const name of [
        'invoices/january.txt',
        'invoices/february.txt',
        'letters/bank.txt',
        'Inbox/march.txt',
        'Inbox/menu.txt',
      ])
        stage.write(name, name);
      stage.run('zip', '-r', 'books.zip', 'invoices', 'letters');
      stage.run('rm', '-r', 'invoices', 'letters');
      return {
        argv: ['file-roller', stage.path('books.zip')],
        title: 'books.zip',
        env: { ...KEYFILE.env, LANGUAGE: 'ko' },
      };
    },
    check: (stage) =>
      assert.deepEqual(found(stage.run('unzip', '-Z1', 'books.zip'), /^(.*[^/\n])$/gm).sort(), [
        'invoices/february.txt',
        'invoices/january.txt',
        'invoices/march.txt',
        'letters/bank.txt',
      ]),
  },
  ...LONG_TASKS,
};
