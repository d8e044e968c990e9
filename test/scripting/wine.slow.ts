import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EXE, WindowsDesktop, windowsPath } from '../desktops/windows.ts';

test('the Windows binary runs rows, and keeps a session on a named pipe', { timeout: 300_000 }, async () => {
  const desktop = await WindowsDesktop.start();
  onTestFinished(() => desktop.stop());
  const command = (...args) => desktop.run([windowsPath(EXE), ...args]);
  const [script, rows] = ['move.js', 'rows.csv'].map((name) => join(desktop.folder, name));
  writeFileSync(
    script,
    "\uFEFFconst { x } = await desktop.call('da_move_mouse', { x: row.x, y: 9 });\r\nreturn x;\r\n",
  );
  writeFileSync(rows, 'x\r\n10\r\n20\r\n');
  expect(await command('run', windowsPath(script), '--rows', windowsPath(rows))).toEqual({
    status: 0,
    output: expect.stringMatching(/done: 10.*done: 20/s),
  });

  // Under Wine, the session would keep the Unix pipes of the command that starts it, so that command gets none.
  desktop.open([windowsPath(EXE), 'call', '--session', 'job', 'da_list_displays']);
  await expect.poll(async () => (await command('session', 'list')).output, { timeout: 60_000 }).toContain('running');
  expect(await command('call', '--session', 'job', 'da_move_mouse', '{"x": 33, "y": 44}')).toMatchObject({ status: 0 });
  expect((await command('call', '--session', 'job', 'da_recording')).output).toContain('da_move_mouse');
  expect(await command('session', 'close', 'job')).toMatchObject({ status: 0 });
});
