import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, startAgent, startDesktop } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';
import { command, examplesIn, openVendorForm } from './helpers.ts';

const GUIDE = 'repeating-a-task.md';

function write({ home }, files) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), content);
}

test("the guide's rows go into a Tk form, and a corrected row follows on resuming", async () => {
  const desktop = await startDesktop();
  const saved = await openVendorForm(desktop, 'tk');
  const [rows] = examplesIn(GUIDE, 'csv');
  write(desktop, { 'enter.js': examplesIn(GUIDE, 'js')[0], 'vendors.csv': rows });
  const [run, resume] = examplesIn(GUIDE, 'sh').map(
    (line) => () => command(line.trim().split(' ').slice(1), desktop.env),
  );
  const inFolder = (name) => join(desktop.home, 'vendors.csv.enter.run', name);

  expect(await run()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/row 3 \("008"\) failed: enter.js:11: The form/),
  });
  expect(readFileSync(inFolder('report.csv'), 'utf8')).toContain(
    `3,failed,enter.js:11: The form refused it,row-3.png,"'008"`,
  );
  expect(existsSync(inFolder('row-3.png'))).toBe(true);
  expect((await run()).status).toBe(2);
  write(desktop, { 'vendors.csv': rows.replace('nobody', 'info@cork.example') });
  expect((await resume()).status).toBe(0);
  expect(saved()).toEqual([
    ['007', 'Smith; Sons', 'sales@smith.example'],
    ['009', 'Baker Ltd', 'office@baker.example'],
    ['008', 'Cork Mills', 'info@cork.example'],
  ]);
});

test('a row that was under way at a kill is named, and is repeated only on request', async () => {
  const desktop = await startDesktop({ windowManager: false });
  const run = (...flags) => command(['run', 'log.js', '--rows', 'rows.csv', ...flags], desktop.env);
  write(desktop, {
    'log.js':
      "console.log(row.ID); if (row.id === 'b') { await desktop.call('da_move_mouse', { x: 3, y: 4 }); for (;;); }",
    'rows.csv': 'id\na\nb\nc\n',
  });
  const first = run();
  await expect.poll(() => desktop.pointer()).toEqual([3, 4]);
  expect((await run('--resume')).stderr).toMatch(/Another run/);
  first.child.kill('SIGKILL');
  await first;
  write(desktop, { 'log.js': 'console.log(row.id)' });
  expect(await run('--resume')).toEqual({
    status: 1,
    stdout: 'c\n',
    stderr: expect.stringMatching(/row 3 \("b"\) was under way/),
  });
  expect(await run('--redo', '3')).toMatchObject({ status: 0, stdout: 'b\n' });

  write(desktop, { 'log.js': 'console.log(row.di)' });
  expect((await run()).stderr).toMatch(/no column "di"; the columns are "id".*2 rows were not started/s);
});

test('a recording and a trace give one script, which replays on another screen with the window moved', async () => {
  const [first, second] = await Promise.all([startDesktop(), startDesktop({ width: 2048, height: 1200 })]);
  await Promise.all([first.startBus(), second.startBus()]);
  const [recorded, replayed] = await Promise.all([
    openVendorForm(first, 'gtk', '30', '40'),
    openVendorForm(second, 'gtk', '903', '511'),
  ]);
  const traces = scratchFolder();
  const secret = { DA_MCP_SECRET_MAIL: 'ada@example.org' };
  const agent = await startAgent({ env: { ...first.env, ...secret, DA_MCP_TRACE: traces } });
  const outline = await agent.outlineWith(/^(?!.*only by ocr).*"Save"/s);
  const [x, y] = /"Save".* (\d+),(\d+)$/m.exec(outline).slice(1).map(Number);
  await agent.try('da_element', { action: 'press', name: 'Store', timeoutMs: 0 });
  await agent.call('da_batch', {
    steps: [
      {
        tool: 'da_element',
        args: { action: 'set', ref: refIn(outline, 'input "Company"'), value: `O'Neill "\\" \${x}` },
      },
      { tool: 'da_type', args: { ref: refIn(outline, 'input "Email"'), secret: 'MAIL' } },
    ],
  });
  await agent.call('da_click', { x, y });
  await agent.call('da_click', { x: x + 50, y: y + 80 });
  await expect.poll(recorded).toHaveLength(2);
  const script = (await agent.call('da_recording')).text;
  await agent.stop();
  expect(script).not.toMatch(/Store|ada@|ref/);
  expect((await command(['trace', traces, '--script'], first.env)).stdout).toBe(script);

  write(second, { 'replay.js': script });
  expect(await command(['run', 'replay.js'], { ...second.env, ...secret })).toMatchObject({ status: 0 });
  const [row, [, padX, padY]] = recorded();
  const near = (value) => expect.toSatisfy((other) => Math.abs(other - value) <= 1);
  await expect.poll(replayed).toEqual([row, ['pad', near(padX), near(padY)]]);
});
