// What a run says of each row, with the built sandbox on a screen in memory.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSettings } from '../../src/base/settings.ts';
import { Desktop, stepsOf } from '../../src/library/desktop.ts';
import { Connection } from '../../src/scripting/api/connection.ts';
import { runRows } from '../../src/scripting/rows/run-rows.ts';
import { readTable } from '../../src/scripting/rows/table.ts';
import { ScriptRunner } from '../../src/scripting/script-runner.ts';
import { textOf } from '../../src/tools/tool.ts';
import { scratchFolder } from '../desktops/fixtures.ts';
import { engineOf, readerOf } from '../memory/engine.ts';
import { field, MemoryScreen, widget } from '../memory/screen.ts';

const readAsset = (name) => readFileSync(join(import.meta.dirname, '../../dist/package/assets', name));

function start(code) {
  const screen = new MemoryScreen();
  const parts = { engine: async () => engineOf(screen), reader: async () => readerOf(screen) };
  const source = `const form = desktop.window('Form');\n${code}`;
  const runner = new ScriptRunner('job.js', source, readSettings({}, { scale: 1 }), readAsset, () => undefined, parts);
  const said = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => said.mockRestore());
  onTestFinished(() => runner.pipeline.close());
  const parent = scratchFolder();
  /** Gives the report's outcome and message of each row. */
  async function run(ids, options = {}, name = 'rows.csv.job.run') {
    const folder = join(parent, name);
    await runRows(runner, readTable(Buffer.from(['id', ...ids].join('\n'))), folder, options);
    const [, ...lines] = Papa.parse<string[]>(readFileSync(join(folder, 'report.csv'), 'utf8').trim()).data;
    return lines.map(([, outcome, message]) => `${outcome} ${message}`.trim());
  }
  return { screen, pipeline: runner.pipeline, run, lastWords: () => said.mock.calls.flat().slice(-2).join('\n') };
}

/** A list that gives Cedar's row to Birch just as the first press arrives. */
function openRestlessList(screen, more = []) {
  const window = screen.open('Form', []);
  function show(names) {
    const rows = names.flatMap((name, slot) => {
      const ancestors = [{ id: `${slot}`, kind: 'row' }];
      return [
        widget('label', name, 20, 20 + 34 * slot, { id: `label ${slot}`, ancestors, height: 26 }),
        widget('button', 'Delete', 400, 20 + 34 * slot, { id: `button ${slot}`, ancestors }),
      ];
    });
    window.widgets = [...rows, ...more];
  }
  show(['Alder', 'Birch', 'Cedar']);
  screen.beforePress = () => show(['Cedar', 'Alder', 'Birch']);
}

test.for(['', "{ button: 'left' }"])('a row whose click(%s) may have hit another row is unsure', async (options) => {
  const { screen, run, lastWords } = start(`await form.get('Delete', { near: row.id }).click(${options});`);
  openRestlessList(screen);
  expect(await run(['Cedar'])).toEqual([expect.stringMatching(/^unsure job.js:2: The row of "Birch" took the place/)]);
  await run(['Cedar'], { resume: true });
  expect(screen.pressed).toHaveLength(1);
  expect(lastWords()).toMatch(/row 2 \("Cedar"\).*took the place.*--mark-done 2/s);
});

test('no other note crowds that one out of the result of da_script', async () => {
  const { screen, pipeline } = start('');
  openRestlessList(screen, [widget('password', 'PIN', 20, 300, { value: '' })]);
  const code = `${"await desktop.get('PIN').set('1');\n".repeat(6)}
    for (const near of ['Cedar', 'Alder']) await desktop.get('Delete', { near }).click();`;
  expect(textOf(await pipeline.call('da_script', { code }))).toMatch(/Line 8: The row of "Birch" took the place/);
});

test('the library warns of such a click', async () => {
  const { screen, pipeline } = start('');
  const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
  onTestFinished(() => warned.mockRestore());
  openRestlessList(screen);
  await new Desktop(new Connection(stepsOf(pipeline))).get('Delete', { near: 'Cedar' }).click();
  expect(warned.mock.calls).toEqual([[expect.stringMatching(/^The row of "Birch" took the place/)]]);
});

test('a row that ends with a press on a greyed button is unsure', async () => {
  const { screen, run } = start("await form.get('Save').click();");
  screen.open('Form', [widget('button', 'Save', 20, 20, { isGreyed: true })], { tree: 'none' });
  expect(await run(['a'])).toEqual([expect.stringMatching(/^unsure job.js:2: .*greyed out/)]);
});

test('a row tells what could not be confirmed', async () => {
  const { screen, run, lastWords } = start("await form.get('PIN').set(row.id); return 'Set.';");
  screen.open('Form', [widget('password', 'PIN', 20, 20, { value: '' })]);
  expect(await run(['a'])).toEqual(['done Set. job.js:2: A password cannot be read back.']);
  expect(lastWords()).toMatch(/notes on row 2/);
});

test('a row whose answer comes too late is not entered again', async () => {
  const { screen, run } = start("await form.get('Save').click(); await form.get('Saved').waitFor({ timeoutMs: 1 });");
  screen.open('Form', [widget('checkbox', 'Save', 20, 20)]);
  expect(await run(['a'])).toEqual([expect.stringMatching(/^unsure job.js:2: TIMEOUT/)]);
  await run(['a'], { resume: true });
  expect(screen.pressed).toEqual(['Save']);
});

test('a row whose program hangs on its input is unsure, but one whose value is refused has failed', async () => {
  const { screen, run } = start("await form.get('ID').set(row.id); await form.type('\\n\\n');");
  screen.open('Form', [field('ID', 20, 20, { onValue: (value) => value.replace('?', '') })]).onKey = () => {
    screen.isFrozen = true;
  };
  expect(await run(['?', 'a'])).toEqual([
    expect.stringMatching(/^failed .*did not take the value/),
    expect.stringMatching(/^unsure .*stopped responding/),
  ]);
});

test("a row's first step does not overtake the last key of the row before", async () => {
  const { screen, run } = start("await form.get('ID').set(row.id); await form.key('Enter');");
  const id = field('ID', 20, 20);
  const saved: string[] = [];
  screen.open('Form', [id]).onKey = () => {
    screen.pendingWork = () => saved.push(id.value);
  };
  await run(['a', 'b', 'c']);
  await screen.catchUp();
  expect(saved).toEqual(['a', 'b', 'c']);
});

test.for([
  'async function main() { BODY }\nmain();',
  'const main = async () => { BODY }; main()',
  '(async () => { BODY })();',
])('the whole of %j runs, and its failure counts', async (shape) => {
  const body = "await form.isVisible(); await new Promise((done) => setTimeout(done, 1)); throw new Error('Refused');";
  const { run } = start(shape.replace('BODY', body));
  expect(await run(['a'])).toEqual(['failed job.js:2: Refused']);
});

test('such a call runs beside the rest of the script', async () => {
  const { run } = start(`let isOver = false;
    async function watch() { while (!isOver) await form.isVisible(); }
    watch();
    isOver = true;`);
  expect(await run(['a'])).toEqual(['done']);
});

test('a text that looks like such a call stays as it is', async () => {
  const { run } = start('async function main() {}\nreturn `a;\nmain();`;');
  expect(await run(['a'])).toEqual(['done a;\nmain();']);
});

test('--resume does not start afresh because the file of rows has a new name', async () => {
  const { run } = start('return row.id;');
  await run(['a', 'b'], { resume: true });
  await expect(run(['a', 'b', 'c'], { resume: true }, 'fixed.csv.job.run')).rejects.toThrow(
    /--output .*rows\.csv\.job\.run/,
  );
  expect(await run(['x'], { resume: true }, 'other.csv.job.run')).toEqual(['done x']);
});
