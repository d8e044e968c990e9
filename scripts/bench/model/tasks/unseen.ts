// The tasks behind the published figure. They use other programs than the tuning tasks, and nothing may be tuned on them.
import assert from 'node:assert/strict';
import sharp from 'sharp';
import type { Task } from '../stage.ts';
import {
  amountOf,
  cityOf,
  describePicture,
  gitRepository,
  KEYFILE,
  libreOffice,
  nameOf,
  officeDocument,
  paragraphs,
  range,
  sql,
  writeCustomers,
  writePicture,
} from './materials.ts';
import { dokuWiki, homeBank, phpLiteAdmin, writePdf, zim } from './more-materials.ts';

const payments = range(8).map((number) => [`Trip to ${cityOf(number)} ${number}`, amountOf(number)] as const);
const columns = [
  'code TEXT',
  'title TEXT',
  'shelf INTEGER',
  'price REAL',
  'weight REAL',
  'stock INTEGER',
  'photo BLOB',
  'note TEXT',
];
const guests = range(8).map((number) => [nameOf(number + 60), cityOf(number * 2), amountOf(number + 20)].join('|'));
const photos = range(40).map((number) => `photo-${number + 100}.txt`);
const shape = (text: string, x: number): string =>
  `<draw:rect draw:name="${text}" svg:x="${x}cm" svg:y="4cm" svg:width="5cm" svg:height="3cm">${paragraphs(text)}</draw:rect>`;

export const UNSEEN_TASKS: Record<string, Task> = {
  'homebank-payment': {
    kind: 'office',
    goal: 'In HomeBank, add an expense of 42.50 with the memo "Train ticket" to the account Wallet, and save the file.',
    setUp: homeBank,
    check(stage) {
      const entries = stage.read('money.xhb').match(/<ope .*/g) ?? [];
      assert.equal(entries.length, 1);
      assert.match(entries[0], /amount="-42.5" account="2".*wording="Train ticket"/);
    },
  },
  'zim-rename': {
    kind: 'office',
    goal: 'In Zim, rename the page Groceries to Shopping, and delete the page Drafts.',
    setUp: (stage) => zim(stage, ['Home', 'Drafts', 'Groceries', 'Recipes']),
    check: (stage) =>
      assert.deepEqual(
        stage.list('Notes').filter((name) => name.endsWith('.txt')),
        ['Home.txt', 'Recipes.txt', 'Shopping.txt'],
      ),
  },
  'qpdfview-find': {
    kind: 'office',
    goal: `qpdfview shows a file of invoices. Answer with the total of the invoice for ${nameOf(23)}.`,
    setUp: (stage) => ({
      argv: [
        'qpdfview',
        writePdf(
          stage,
          range(30).map((id) => `Invoice for ${nameOf(id)}, total ${amountOf(id)} EUR`),
        ),
      ],
      title: 'pages',
    }),
    check: (_, answer) => assert.ok(answer.includes(String(amountOf(23)))),
  },
  'pdfarranger-pages': {
    kind: 'office',
    goal: 'In PDF Arranger, delete the second page, and save the result as ~/short.pdf.',
    setUp: (stage) => ({
      argv: ['pdfarranger', writePdf(stage, ['Cover', 'Draft', 'Summary', 'Annex'])],
      title: 'pages',
    }),
    check: (stage) =>
      assert.deepEqual(stage.run('pdftotext', 'short.pdf', '-').split(/\s+/), ['Cover', 'Summary', 'Annex']),
  },
  'drawing-scale': {
    kind: 'graphics',
    goal: 'In Drawing, scale the picture to 160 by 120 pixels, and save it.',
    async setUp(stage) {
      // Otherwise it opens with its release notes.
      stage.write(KEYFILE.file, "[com/github/maoschanz/drawing]\nlast-version='1.0.2'\n");
      return { argv: ['drawing', await writePicture(stage, 'flag.png')], title: 'Drawing', env: KEYFILE.env };
    },
    check: async (stage) => assert.equal(await describePicture(stage, 'flag.png'), '160x120 top left'),
  },
  'lximage-convert': {
    kind: 'graphics',
    goal: 'In LXImage-Qt, flip the picture vertically, rotate it clockwise once, and save it as ~/turned.jpg.',
    setUp: async (stage) => ({ argv: ['lximage-qt', await writePicture(stage, 'flag.png')], title: 'flag' }),
    async check(stage) {
      assert.equal((await sharp(stage.path('turned.jpg')).metadata()).format, 'jpeg');
      assert.equal(await describePicture(stage, 'turned.jpg'), '480x640 top left');
    },
  },
  'draw-shape': {
    kind: 'graphics',
    goal: 'In LibreOffice Draw, delete the rectangle that says "Obsolete", and export the page as ~/chart.svg.',
    setUp(stage) {
      stage.write(
        'chart.fodg',
        officeDocument(
          'graphics',
          `<draw:page>${shape('Plan', 1)}${shape('Obsolete', 8)}${shape('Build', 15)}</draw:page>`,
        ),
      );
      return libreOffice(stage, 'chart.fodg');
    },
    check: (stage) => stage.expect('chart.svg', />Plan</, />Build</, /^(?![\s\S]*Obsolete)/),
  },
  'nemo-copy': {
    kind: 'files',
    goal: 'In Nemo, copy photo-131.txt into the folder Best, and rename the original to cover.txt.',
    setUp(stage) {
      for (const name of [...photos, 'Best/old.txt']) stage.write(`Album/${name}`, name);
      return { argv: ['nemo', stage.path('Album')], title: 'Album', env: KEYFILE.env };
    },
    check: (stage) =>
      assert.deepEqual(stage.list('Album'), [
        'Best/old.txt',
        'Best/photo-131.txt',
        'cover.txt',
        ...photos.filter((name) => !name.includes('131')),
      ]),
  },
  'meld-copy': {
    kind: 'files',
    goal: 'Meld compares two folders. Copy the file that only the left one has to the right one, and change nothing else.',
    setUp(stage) {
      for (const name of ['a.txt', 'b.txt', 'c.txt'])
        for (const side of ['left', 'right']) stage.write(`${side}/${name}`, name === 'b.txt' ? side : name);
      stage.write('left/missing.txt', 'missing');
      return { argv: ['meld', stage.path('left'), stage.path('right')], title: 'Meld', env: KEYFILE.env };
    },
    check: (stage) =>
      assert.deepEqual(
        ['missing.txt', 'b.txt'].map((name) => stage.read(`right/${name}`)),
        ['missing', 'right'],
      ),
  },
  'qt5ct-interface': {
    kind: 'settings',
    goal: 'In Qt5 Settings, choose the style Windows, make the double click interval 650 ms and the wheel scroll 5 lines, and apply that.',
    setUp: () => ({ argv: ['qt5ct'], title: 'Qt5', env: { QT_QPA_PLATFORMTHEME: 'qt5ct' } }),
    check: (stage) =>
      stage.expect(
        '.config/qt5ct/qt5ct.conf',
        /^style=Windows$/m,
        /^double_click_interval=650$/m,
        /^wheel_scroll_lines=5$/m,
      ),
  },
  'obconf-mouse': {
    kind: 'settings',
    goal: 'In the Openbox Configuration Manager, set the double click time to 350 ms, the top margin to 12 px, and the number of desktops to 2.',
    setUp(stage) {
      const file = stage.write('rc.xml', stage.run('cat', '/etc/xdg/openbox/rc.xml'));
      return { argv: ['obconf', '--config-file', file], title: 'Openbox' };
    },
    check: (stage) => stage.expect('rc.xml', /<doubleClickTime>350</, /<top>12</, /<number>2</),
  },
  'xournalpp-autosave': {
    kind: 'settings',
    goal: "In Xournal++'s preferences, make it save automatically every 7 minutes, and hide the horizontal scrollbar.",
    setUp: () => ({ argv: ['xournalpp'], title: 'Xournal++' }),
    check: (stage) =>
      stage.expect(
        '.config/xournalpp/settings.xml',
        /"autosaveTimeout" value="7"/,
        /"scrollbarHideType" value="horizontal"/,
      ),
  },
  'phpliteadmin-delete': {
    kind: 'web',
    goal: `In phpLiteAdmin, delete the customer ${nameOf(52)} from the table customers, without typing SQL.`,
    setUp(stage) {
      writeCustomers(stage, 70);
      return phpLiteAdmin(stage);
    },
    check: (stage) =>
      assert.equal(
        sql(stage, 'SELECT id FROM customers'),
        range(70)
          .filter((id) => id !== 52)
          .join('\n'),
      ),
  },
  'dokuwiki-edit': {
    kind: 'web',
    goal: 'In DokuWiki, add the line "Closed on Mondays." to the end of the page "Opening hours", with the edit summary "hours".',
    setUp: dokuWiki,
    check(stage) {
      stage.expect('wiki/data/pages/opening_hours.txt', /^We open at nine\.\s+Closed on Mondays\.\s*$/m);
      stage.expect('wiki/data/meta/opening_hours.changes', /\thours\t/);
    },
  },
  'phpliteadmin-column': {
    kind: 'web',
    goal: 'In phpLiteAdmin, add a column email of the type TEXT to the table customers, and rename that table to clients, without typing SQL.',
    setUp(stage) {
      writeCustomers(stage, 5);
      return phpLiteAdmin(stage);
    },
    check: (stage) =>
      assert.equal(sql(stage, "SELECT type FROM pragma_table_info('clients') WHERE name = 'email'"), 'TEXT'),
  },
  'gitk-tag': {
    kind: 'no tree',
    goal: 'In gitk, create the tag v1.2 on the commit "Add the export".',
    setUp(stage) {
      const git = gitRepository(stage, ['main.c']);
      for (const subject of ['Add the import', 'Add the export', 'Test the export', 'Mend the import'])
        git('commit', '--allow-empty', '-m', subject);
      return { argv: ['sh', '-c', 'cd project && exec gitk'], title: 'gitk' };
    },
    check: (stage) =>
      assert.equal(stage.run('git', '-C', 'project', 'log', '-1', '--format=%s', 'v1.2'), 'Add the export'),
  },
  'jedit-options': {
    kind: 'no tree',
    goal: "In jEdit's global options, keep at most 5 backups, and make the autosave frequency 90 seconds.",
    setUp(stage) {
      stage.write('jedit/properties', 'firstTime=false\ntip.show=false\n');
      return { argv: ['jedit', '-nosplash', '-noserver', `-settings=${stage.path('jedit')}`], title: 'jEdit' };
    },
    check: (stage) => stage.expect('jedit/properties', /^backups=5$/m, /^autosave=90$/m),
  },
  'engrampa-chinese': {
    kind: 'language',
    goal: 'In the archive manager Engrampa, which is in Chinese, delete secret.txt from the archive and rename notes.txt to readme.txt.',
    setUp(stage) {
      stage.run(
        'zip',
        '-j',
        'bundle.zip',
        ...['data.txt', 'notes.txt', 'secret.txt'].map((name) => stage.write(`source/${name}`, name)),
      );
      return {
        argv: ['engrampa', stage.path('bundle.zip')],
        title: 'bundle.zip',
        env: { ...KEYFILE.env, LANGUAGE: 'zh_CN' },
      };
    },
    check: (stage) =>
      assert.deepEqual(stage.run('unzip', '-Z1', 'bundle.zip').split('\n').sort(), ['data.txt', 'readme.txt']),
  },
  'meld-german': {
    kind: 'language',
    goal: 'In the preferences of Meld, which is in German, set the tab width to 6, insert spaces instead of tabs, and show line numbers.',
    setUp: () => ({ argv: ['meld'], title: 'Meld', env: { ...KEYFILE.env, LANGUAGE: 'de' } }),
    check: (stage) =>
      stage.expect(
        KEYFILE.file,
        /^indent-width=6$/m,
        /^insert-spaces-instead-of-tabs=true$/m,
        /^show-line-numbers=true$/m,
      ),
  },
  'homebank-many': {
    kind: 'long',
    goal: `In HomeBank, add these expenses (memo: amount) to the account Wallet, and save the file. ${payments.map((entry) => entry.join(': ')).join('; ')}.`,
    setUp: homeBank,
    check(stage) {
      const entries = stage.read('money.xhb').matchAll(/<ope .*amount="([^"]*)" account="2".*wording="([^"]*)"/g);
      assert.deepEqual(Array.from(entries, ([, amount, memo]) => [memo, -amount]).sort(), payments.toSorted());
    },
  },
  'sqlitebrowser-table': {
    kind: 'long',
    goal: `In DB Browser for SQLite, create the table items through its dialog, without typing SQL, and write the changes. Its columns are ${columns.join(', ')}.`,
    setUp: (stage) => ({ argv: ['sqlitebrowser', writeCustomers(stage, 3)], title: 'shop.db' }),
    check: (stage) =>
      assert.equal(sql(stage, "SELECT name || ' ' || type FROM pragma_table_info('items')"), columns.join('\n')),
  },
  'phpliteadmin-insert': {
    kind: 'long',
    goal: `In phpLiteAdmin, add these rows (name|city|credit) to the table customers through its Insert form, without SQL or import: ${guests.join('; ')}`,
    setUp(stage) {
      writeCustomers(stage, 5);
      return phpLiteAdmin(stage);
    },
    check: (stage) =>
      assert.equal(sql(stage, 'SELECT name, city, credit FROM customers WHERE id > 5'), guests.join('\n')),
  },
};
