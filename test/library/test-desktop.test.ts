import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startDesktop } from 'da-mcp';
import { expect, test } from 'vitest';
import { scratchFolder } from '../desktops/fixtures.ts';

const FORM = join(import.meta.dirname, '../scripting/vendor-gtk.py');
const AT_ONCE = { timeoutMs: 0 };

test('a failed assertion says what it saw and why the program died, and keeps the trace', async () => {
  const tracesFolder = scratchFolder();
  const desktop = await startDesktop({ tracesFolder, size: { width: 640, height: 480 } });
  try {
    const app = await desktop.launch(['/usr/bin/python3', FORM, join(desktop.home, 'saved')]);
    desktop.setDefaultTimeout(60_000);
    const form = desktop.window('Vendor');
    const email = form.get('Email');
    const eventually = desktop.expect(email).toHaveValue(/^ada$/);
    await email.set('ada');
    await eventually;
    await desktop.expect(form.get('Active')).not.toBeChecked();
    await desktop.expect(form.get('Save')).toBeEnabled();
    expect(await form.items()).toContainEqual(expect.objectContaining({ kind: 'input', name: 'Email', value: 'ada' }));
    await expect(desktop.expect(email).toHaveValue('bo', AT_ONCE)).rejects.toThrow(
      /"Email" in "Vendor" was expected to have the value "bo", but its value is "ada"/,
    );
    await expect(desktop.expect(form.get('Fax')).not.toBeChecked(AT_ONCE)).rejects.toThrow(/^TIMEOUT/);

    await form.get('Crash').click();
    await app.waitForExit();
    await desktop.expect(form).not.toBeVisible();
    const error = await email.set('bo', AT_ONCE).catch((thrown) => thrown);
    expect(error.message).toMatch(/^NOT_FOUND.*exit code 3.*The database is locked/s);
    expect(error.stack).toContain(import.meta.filename);
  } finally {
    await desktop.close();
  }
  expect(existsSync(desktop.home)).toBe(false);
  const timeline = readdirSync(tracesFolder, { recursive: true }).find((path) => path.endsWith('timeline.html'));
  expect(readFileSync(join(tracesFolder, timeline), 'utf8')).toMatch(
    /id="first-error".*its value is.*after the failure/,
  );
});

test("the test's own outcome decides whether the trace stays", async () => {
  const tracesFolder = scratchFolder();
  for (const passed of [true, false]) {
    const afterwards = [];
    await startDesktop({
      tracesFolder,
      test: { name: `it passed: ${passed}`, passed, after: (end) => afterwards.push(end) },
    });
    await afterwards[0]();
  }
  expect(readdirSync(tracesFolder)).toEqual([expect.stringMatching(/^it-passed-false-/)]);
});
