// The tasks whose transcripts the product was tuned on. They show what costs a turn, and give no figure to publish.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import {
  adminer,
  amountOf,
  cityOf,
  describePicture,
  fossil,
  gitRepository,
  gnumeric,
  gnumericRows,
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

const slide = (title: string): string =>
  `<draw:page draw:name="${title}"><draw:frame presentation:class="title" svg:x="2cm" svg:y="2cm" svg:width="22cm" svg:height="3cm"><draw:text-box>${paragraphs(title)}</draw:text-box></draw:frame></draw:page>`;
const reports = range(150).map((number) => `report-${String(number).padStart(3, '0')}.txt`);
const newCustomers = range(8).map((number) =>
  [nameOf(number + 40), cityOf(number * 3), amountOf(number + 7)].join('|'),
);
const scans = range(10).map((number) => [
  `scan${number + 10}.txt`,
  `invoice-${cityOf(number).toLowerCase()}-${number}.txt`,
]);

export const TUNING_TASKS: Record<string, Task> = {
  'writer-replace': {
    kind: 'office',
    goal: 'Replace every "Acme Ltd" with "Borealis GmbH", give the first line the style Heading 1, and save.',
    setUp(stage) {
      const clauses = range(40).map(
        (number) => `${number}. ${number % 9 ? 'The buyer' : 'Acme Ltd'} keeps the records for ${number} years.`,
      );
      stage.write('contract.fodt', officeDocument('text', paragraphs('Supply agreement', ...clauses)));
      return libreOffice(stage, 'contract.fodt');
    },
    check: (stage) =>
      stage.expect(
        'contract.fodt',
        /<text:h [^>]*outline-level="1">Supply agreement</,
        /^(?![\s\S]*Acme)/,
        /36\. Borealis GmbH keeps/,
      ),
  },
  'impress-slides': {
    kind: 'office',
    goal: 'Delete the slide "Old budget", insert one new empty slide at the end, and save.',
    setUp(stage) {
      stage.write(
        'talk.fodp',
        officeDocument('presentation', ['Welcome', 'Old budget', 'New budget', 'Questions'].map(slide).join('')),
      );
      return libreOffice(stage, 'talk.fodp');
    },
    check(stage) {
      const names = [...stage.read('talk.fodp').matchAll(/<draw:page draw:name="([^"]*)"/g)].map((match) => match[1]);
      assert.deepEqual(names, ['Welcome', 'New budget', 'Questions', 'page4']);
    },
  },
  'gnumeric-sort': {
    kind: 'office',
    goal: 'Sort the orders by Amount with the largest first, put a formula for the sum of all amounts in E1, and save.',
    setUp: (stage) =>
      gnumeric(stage, 'orders', [
        ['Name', 'City', 'Amount'],
        ...range(60).map((id) => [nameOf(id), cityOf(id), amountOf(id)]),
      ]),
    check(stage) {
      const [head, ...rows] = gnumericRows(stage, 'orders');
      assert.deepEqual(
        rows.map(([name]) => name),
        range(60)
          .sort((a, b) => amountOf(b) - amountOf(a))
          .map(nameOf),
      );
      assert.equal(
        Number(head[4]),
        range(60).reduce((sum, id) => sum + amountOf(id), 0),
      );
    },
  },
  'abiword-page': {
    kind: 'office',
    goal: 'Turn the page to landscape, insert a table of 4 columns and 3 rows at the end of the document, and save.',
    setUp(stage) {
      const file = stage.write(
        'plan.abw',
        '<?xml version="1.0"?>\n<abiword xmlns="http://www.abisource.com/awml.dtd"><section><p>Seating plan</p><p></p></section></abiword>',
      );
      return { argv: ['abiword', file], title: 'plan.abw' };
    },
    check(stage) {
      stage.expect('plan.abw', /orientation="landscape"/, /Seating plan[\s\S]*<table/, /right-attach:4/);
      assert.equal(stage.read('plan.abw').match(/<cell /g)?.length, 12);
    },
  },
  'gimp-scale': {
    kind: 'graphics',
    goal: 'Scale the image to a width of 320 pixels, keeping its proportions, flip it horizontally, and export it as ~/small.png.',
    setUp: async (stage) => ({ argv: ['gimp', '--no-splash', await writePicture(stage, 'flag.png')], title: 'flag' }),
    check: async (stage) => assert.equal(await describePicture(stage, 'small.png'), '320x240 top right'),
  },
  'inkscape-size': {
    kind: 'graphics',
    goal: 'Make the rectangle exactly 250 px wide and 80 px high, move it to x = 10 and y = 20, and save.',
    setUp(stage) {
      const svg =
        '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><rect x="50" y="50" width="100" height="100" fill="teal"/></svg>';
      return { argv: ['inkscape', stage.write('logo.svg', svg)], title: 'logo.svg' };
    },
    check: (stage) =>
      stage.expect('logo.svg', /width="(250|249\.99)/, /height="(80|79\.99)/, /\sx="(10|9\.99)/, /\sy="(20|19\.99)/),
  },
  'kolourpaint-rotate': {
    kind: 'graphics',
    goal: 'Rotate the image by 90 degrees clockwise, scale it to 50%, and save it under the same name.',
    setUp: async (stage) => ({ argv: ['kolourpaint', await writePicture(stage, 'flag.png')], title: 'flag' }),
    check: async (stage) => assert.equal(await describePicture(stage, 'flag.png'), '240x320 top right'),
  },
  'thunar-move': {
    kind: 'files',
    goal: 'In the open folder, make a folder "Receipts" and move all three .log files into it.',
    setUp(stage) {
      for (const name of ['bus.log', 'hotel.log', 'notes.txt', 'plan.txt', 'taxi.log', 'todo.txt'])
        stage.write(`Trip/${name}`, name);
      return { argv: ['thunar', stage.path('Trip')], title: 'Trip' };
    },
    check: (stage) =>
      assert.deepEqual(stage.list('Trip'), [
        'Receipts/bus.log',
        'Receipts/hotel.log',
        'Receipts/taxi.log',
        'notes.txt',
        'plan.txt',
        'todo.txt',
      ]),
  },
  'pcmanfm-qt-far': {
    kind: 'files',
    goal: 'Rename report-137.txt to final.txt, and delete report-092.txt.',
    setUp(stage) {
      for (const name of reports) stage.write(`Reports/${name}`, name);
      return { argv: ['pcmanfm-qt', stage.path('Reports')], title: 'Reports' };
    },
    check(stage) {
      assert.deepEqual(stage.list('Reports'), ['final.txt', ...reports.filter((name) => !/137|092/.test(name))]);
      stage.expect('Reports/final.txt', /137/);
    },
  },
  'xarchiver-extract': {
    kind: 'files',
    goal: 'Extract only budget.txt from the archive into the folder ~/Out.',
    setUp(stage) {
      const files = ['agenda.txt', 'budget.txt', 'budget-old.txt', 'minutes.txt'].map((name) =>
        stage.write(`source/${name}`, name),
      );
      stage.run('zip', '-j', 'meeting.zip', ...files);
      stage.run('mkdir', 'Out');
      return { argv: ['xarchiver', stage.path('meeting.zip')], title: 'meeting.zip' };
    },
    check: (stage) => assert.deepEqual(stage.list('Out'), ['budget.txt']),
  },
  'geany-indent': {
    kind: 'settings',
    goal: 'In the preferences, make the default indentation 2 wide and of spaces, and have trailing spaces stripped on saving.',
    setUp: () => ({ argv: ['geany'], title: 'Geany' }),
    check: (stage) =>
      stage.expect(
        '.config/geany/geany.conf',
        /^pref_editor_tab_width=2$/m,
        /^indent_type=0$/m,
        /^pref_editor_trail_space=true$/m,
      ),
  },
  'qterminal-settings': {
    kind: 'settings',
    goal: 'In the preferences, limit the history to 5000 lines, put the tabs at the bottom, and choose the colour scheme Solarized.',
    setUp: () => ({ argv: ['qterminal', '-e', 'cat'], title: 'Shell' }),
    check: (stage) =>
      stage.expect(
        '.config/qterminal.org/qterminal.ini',
        /^HistoryLimitedTo=5000$/m,
        /^TabsPosition=1$/m,
        /^colorScheme=Solarized$/m,
      ),
  },
  'fossil-close': {
    kind: 'web',
    goal: 'Find the ticket "Export fails for Jonas Pine", and set its status to Closed and its resolution to Fixed.',
    setUp: (stage) =>
      fossil(
        stage,
        range(45).map((id) => `Export fails for ${nameOf(id)}`),
        'reportlist',
      ),
    check: (stage) =>
      assert.equal(
        sql(stage, "SELECT title, status, resolution FROM ticket WHERE status <> 'Open'", 'orchard.fossil'),
        'Export fails for Jonas Pine|Closed|Fixed',
      ),
  },
  'adminer-edit': {
    kind: 'web',
    goal: `In the table customers, raise the credit of ${nameOf(87)} by 50. Answer with that customer's city.`,
    setUp(stage) {
      writeCustomers(stage, 120);
      return adminer(stage);
    },
    check(stage, answer) {
      assert.equal(
        sql(stage, 'SELECT credit FROM customers'),
        range(120)
          .map((id) => amountOf(id) + (id === 87 ? 50 : 0))
          .join('\n'),
      );
      assert.ok(answer.includes(cityOf(87)));
    },
  },
  'git-gui-commit': {
    kind: 'no tree',
    goal: 'Commit only the change to parser.c, with the message "Fix the parser".',
    setUp(stage) {
      const files = ['lexer.c', 'main.c', 'parser.c', 'parser.h'];
      gitRepository(stage, files);
      for (const file of files) stage.write(`project/${file}`, 'changed\n');
      return { argv: ['git', '-C', stage.path('project'), 'gui'], title: 'Git Gui' };
    },
    check: (stage) =>
      assert.equal(
        stage.run('git', '-C', 'project', 'show', '--name-only', '--format=%s'),
        'Fix the parser\n\nparser.c',
      ),
  },
  'idle-settings': {
    kind: 'no tree',
    goal: "In IDLE's settings, make the initial window 100 wide and 30 high, the indent 2 spaces, and have it open an edit window at start-up.",
    setUp: () => ({ argv: ['idle-python3.11'], title: 'IDLE Shell' }),
    check: (stage) =>
      stage.expect(
        '.idlerc/config-main.cfg',
        /^width = 100$/m,
        /^height = 30$/m,
        /^num-spaces = 2$/m,
        /^editor-on-startup = (1|True)$/m,
      ),
  },
  'pluma-japanese': {
    kind: 'language',
    goal: 'In the preferences of this editor, show line numbers, set the tab width to 3, and turn on automatic saving every 5 minutes.',
    setUp: () => ({ argv: ['pluma'], title: 'Pluma', env: { ...KEYFILE.env, LANGUAGE: 'ja' } }),
    check: (stage) =>
      stage.expect(
        KEYFILE.file,
        /^display-line-numbers=true$/m,
        /^tabs-size=(uint32 )?3$/m,
        /^auto-save=true$/m,
        /^auto-save-interval=(uint32 )?5$/m,
      ),
  },
  'lxterminal-russian': {
    kind: 'language',
    goal: 'In the preferences of this terminal, keep 2500 lines of scrollback, make the cursor an underline, and hide the scroll bar.',
    setUp: () => ({
      argv: ['lxterminal', '-t', 'LXTerminal', '-e', 'cat'],
      title: 'LXTerminal',
      env: { LANGUAGE: 'ru' },
    }),
    check: (stage) =>
      stage.expect(
        '.config/lxterminal/lxterminal.conf',
        /^scrollback=2500$/m,
        /^cursorunderline=true$/m,
        /^hidescrollbar=true$/m,
      ),
  },
  'adminer-insert': {
    kind: 'long',
    goal: `Add these customers (name|city|credit) through the "New item" form, without SQL or import: ${newCustomers.join('; ')}`,
    setUp(stage) {
      writeCustomers(stage, 5);
      return adminer(stage);
    },
    check: (stage) =>
      assert.equal(sql(stage, 'SELECT name, city, credit FROM customers WHERE id > 5'), newCustomers.join('\n')),
  },
  'pcmanfm-rename': {
    kind: 'long',
    goal: `Rename these files: ${scans.map((names) => names.join(' to ')).join(', ')}.`,
    setUp(stage) {
      for (const [name] of scans) stage.write(`Scans/${name}`, name);
      return { argv: ['pcmanfm', stage.path('Scans')], title: 'Scans' };
    },
    check: (stage) =>
      assert.deepEqual(
        scans.map(([, name]) => stage.read(`Scans/${name}`)),
        scans.map(([name]) => name),
      ),
  },
};
