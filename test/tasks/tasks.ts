// Six tasks in real programs. Each is scripted with snapshots and batches.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { refIn } from '../desktops/outline.ts';
import { until } from '../desktops/processes.ts';
import { serveSite } from './site.ts';

type Args = Record<string, unknown>;
export type Step = readonly [tool: string, args: Args];

export interface Task {
  readonly argv: readonly string[];
  /** Ends once the program is ready. */
  readonly ready: Step;
  /** `outline` is the program's first. `batch` runs steps, and gives what they changed. */
  perform(outline: string, batch: (...steps: Step[]) => Promise<string>): Promise<unknown>;
  /** Throws unless the task has had its effect. */
  check(): unknown;
}

const PATIENCE = { timeoutMs: 60_000 };
const window = (title: string, gone = false): Step => ['da_wait_for_window', { title, gone, ...PATIENCE }];
const text = (words: string): Step => ['da_wait_for_text', { text: words, ...PATIENCE }];
const key = (chord: string): Step => ['da_key', { key: chord }];
const type = (words: string): Step => ['da_type', { text: words }];
const clickText = (words: string): Step => ['da_click_text', { text: words }];
const set = (target: Args, value: string): Step => ['da_element', { ...target, action: 'set', value }];

function write(file: string, content: string): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

function editor(home: string): Task {
  const [draft, copy] = [write(join(home, 'draft.txt'), 'Dear Ada,\n'), join(home, 'letter.txt')];
  const addition = 'Grüße from the café.\n';
  return {
    argv: ['mousepad', draft],
    ready: text('Dear Ada'),
    perform: (outline, batch) =>
      batch(
        ['da_click', { ref: refIn(outline, 'input') }],
        type(addition),
        key('Ctrl+Shift+S'),
        window('Save As'),
        set({ name: 'Name' }, copy),
        ['da_element', { name: 'Save', action: 'press' }],
        window('letter.txt'),
      ),
    check: () => assert.equal(readFileSync(copy, 'utf8'), `Dear Ada,\n${addition}`),
  };
}

async function form(home: string): Promise<Task> {
  const { argv, posted } = await serveSite('form.html', home);
  return {
    argv,
    ready: text('Create an account'),
    perform: (outline, batch) =>
      batch(
        set({ ref: refIn(outline, 'input "Full name"') }, 'Ada Löwe'),
        set({ ref: refIn(outline, 'input "Email"') }, 'ada@example.org'),
        set({ ref: refIn(outline, 'select "Country"') }, 'Peru'),
        ['da_element', { ref: refIn(outline, 'Accept the terms'), action: 'toggle' }],
        ['da_click', { ref: refIn(outline, 'Register') }],
        window('Welcome'),
      ),
    check: () =>
      assert.deepEqual(posted, [
        'name=Ada+L%C3%B6we&email=ada%40example.org&password=&country=Peru&notes=&volume=5&terms=on',
      ]),
  };
}

function spreadsheet(home: string): Task {
  const cell = (content: string): string => `<table:table-cell office:value-type="float" office:value="${content}"/>`;
  const names = ['office', 'table'].map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);
  const file = write(
    join(home, 'costs.fods'),
    `<?xml version="1.0"?><office:document ${names.join(' ')} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet><table:table table:name="Costs">${['1200', '3456'].map((amount) => `<table:table-row>${cell(amount)}</table:table-row>`).join('')}</table:table></office:spreadsheet></office:body></office:document>`,
  );
  // A first start would show a tip of the day and a banner.
  const setting = (path: string, name: string, value: string): string =>
    `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`;
  write(
    join(home, '.config/libreoffice/4/user/registrymodifications.xcu'),
    `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${setting('Office.Common/Misc', 'ShowTipOfTheDay', 'false')}${setting('Setup/Product', 'ooSetupLastVersion', '99.9')}</oor:items>`,
  );
  return {
    argv: ['soffice', '--nologo', '--norestore', file],
    ready: text('3456'),
    async perform(_, batch) {
      const changes = await batch(set({ name: 'A3' }, '=SUM(A1:A2)'), set({ name: 'B3' }, '=A3/2'), key('Ctrl+S'));
      assert.match(changes, /row A3 "4656 \| 2328"/);
    },
    check: () =>
      assert.match(
        readFileSync(file, 'utf8'),
        /formula="of:=SUM\(\[.A1:.A2\]\)"[^>]*value="4656".*formula="of:=\[.A3\]\/2"/s,
      ),
  };
}

function setting(home: string): Task {
  const option = 'Always show line numbers';
  return {
    argv: ['featherpad', '--standalone'],
    ready: text('Options'),
    perform: (outline, batch) =>
      batch(
        ['da_click', { ref: refIn(outline, '"Options"') }],
        clickText('Preferences'),
        window('Preferences'),
        ['da_element', { name: 'Text', action: 'select' }],
        ['da_element', { name: option, action: 'toggle', value: 'true' }],
        ['da_element', { name: 'Close', action: 'press' }],
        window('Preferences', true),
        key('Ctrl+Q'),
      ),
    check: () => assert.match(readFileSync(join(home, '.config/featherpad/fp.conf'), 'utf8'), /^lineNumbers=true/m),
  };
}

async function drawing(home: string): Promise<Task> {
  const file = join(home, 'shape.png');
  await sharp({ create: { width: 640, height: 480, channels: 3, background: '#fff' } })
    .png()
    .toFile(file);
  const corners = [
    [330, 200],
    [480, 200],
    [480, 300],
    [330, 300],
    [330, 200],
  ];
  const close: Step = ['da_window_manage', { window: 'Settings Toolbar', action: 'close' }];
  const draw: Step = ['da_draw_path', { points: corners, durationMs: 400 }];
  const region = { x: 320, y: 190, width: 170, height: 120 };
  const drawn: Step = [
    'da_verify_pixels',
    { predicate: { kind: 'color', rgb: [255, 0, 0], minCount: 480 }, region, ...PATIENCE },
  ];
  return {
    argv: ['mtpaint', file],
    ready: window('Settings Toolbar'),
    perform: (_, batch) =>
      batch(close, ['da_window_focus', { title: 'mtPaint' }], key('F4'), draw, drawn, key('Ctrl+S')),
    async check() {
      const { info } = await sharp(readFileSync(file)).trim({ lineArt: true }).toBuffer({ resolveWithObject: true });
      assert.deepEqual([info.width, info.height], [151, 101]);
    },
  };
}

async function canvas(home: string): Promise<Task> {
  const { argv, posted } = await serveSite('canvas.html', home);
  return {
    argv,
    ready: text('Pick a drink'),
    async perform(outline, batch) {
      const sizes = await batch(['da_click', { ref: refIn(outline, 'Espresso') }], text('Pick a size'));
      await batch(['da_click', { ref: refIn(sizes, 'Large') }], clickText('Confirm'), text('Order placed'));
    },
    check: () => assert.deepEqual(posted, ['Espresso,Large,Confirm']),
  };
}

export const TASKS: Record<string, (home: string) => Task | Promise<Task>> = {
  'Edit a text and save it through the file dialog': editor,
  'Fill in and submit a form in Chromium': form,
  'Enter formulas in LibreOffice Calc': spreadsheet,
  'Change a setting in a Qt program': setting,
  'Draw a shape and verify its pixels': drawing,
  'Work a canvas that has no accessibility': canvas,
};

export const untilDone = (task: Task): Promise<unknown> =>
  until("the task's effect", async () => (await task.check()) ?? true);
