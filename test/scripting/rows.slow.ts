import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { startDesktop } from '../desktops/fixtures.ts';
import { sleep, until } from '../desktops/processes.ts';
import { command, examplesIn, openVendorForm } from './helpers.ts';

const COMPANIES = ['Smith; Sons', 'Löwe & Co.', '"Il1" O0 Ltd', '=SUM(A1)', 'Привет', '', '  two  spaces'];
const ROWS = Array.from({ length: 200 }, (_, at) => [
  String(at + 1).padStart(4, '0'),
  COMPANIES[at % COMPANIES.length],
  at % 17 === 5 ? `nobody${at}` : `sales${at}@example.org`,
]);
const VALID_ROWS = ROWS.filter(([, , email]) => email.includes('@'));
/** After how many saved rows each run is killed, and how much later. */
const KILLS = [
  [30, 0],
  [90, 70],
  [150, 230],
];
const MINUTES = 60_000;

test('200 rows go into a Tk form exactly once, through three kills', { timeout: 30 * MINUTES }, async () => {
  const desktop = await startDesktop();
  const saved = await openVendorForm(desktop, 'tk');
  writeFileSync(join(desktop.home, 'enter.js'), examplesIn('repeating-a-task.md', 'js')[0]);
  const csv = Papa.unparse([['id', 'company', 'email'], ...ROWS], { delimiter: ';' });
  writeFileSync(join(desktop.home, 'vendors.csv'), `\uFEFF${csv}`);
  const run = (...flags) => command(['run', 'enter.js', '--rows', 'vendors.csv', '--resume', ...flags], desktop.env);

  for (const [count, delayMs] of KILLS) {
    const running = run();
    await until(`${count} rows`, () => saved().length >= count || running.child.exitCode !== null, 10 * MINUTES);
    await sleep(delayMs);
    running.child.kill('SIGKILL');
    expect(await running).toMatchObject({ status: null });
    // As a person would, dismiss a dialog that the killed run has left open.
    await command(['call', 'da_key', '--key', 'Enter', '--window', 'Validation', '--timeoutMs', '1000'], desktop.env);
  }
  const { stderr } = await run();
  const unsure = Array.from(stderr.matchAll(/while row (\d+) \("(\d+)"\) was under way/g));
  expect(unsure.length).toBeGreaterThan(0);
  const verdicts = unsure.flatMap(([, row, id]) => [
    saved().some(([one]) => one === id) ? '--mark-done' : '--redo',
    row,
  ]);
  const last = await run(...verdicts);

  expect(last.stderr).toContain(`${VALID_ROWS.length} of 200 rows are done`);
  expect(saved().sort()).toEqual(VALID_ROWS);
});
