import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HeldButtons } from '../../src/desktop/input/held-buttons.ts';
import { ServerControl } from '../../src/safety/person/control.ts';
import { runningServers } from '../../src/safety/person/registry.ts';
import { StopFile } from '../../src/safety/person/stop-file.ts';

function start(subfolder = '') {
  const home = mkdtempSync(join(tmpdir(), 'da-mcp-test-'));
  writeFileSync(join(home, 'file'), '');
  const folder = join(home, subfolder);
  const control = new ServerControl(new HeldButtons(), folder);
  onTestFinished(() => {
    control.close();
    vi.useRealTimers();
    rmSync(home, { recursive: true });
  });
  return { control, folder, stopFile: new StopFile(folder) };
}

test('an action under way is aborted within 100 ms of a stop', () => {
  vi.useFakeTimers();
  const { control, stopFile } = start();
  const action = { abort: vi.fn() };
  control.admit(action);
  vi.advanceTimersByTime(1000);
  expect(action.abort).not.toHaveBeenCalled();
  stopFile.stop();
  vi.advanceTimersByTime(50);
  expect(action.abort.mock.calls[0][0]).toMatchObject({ code: 'PAUSED', hasActed: true });
});

test("neither the stop file's content nor the end of a take-over resumes", () => {
  const { control, folder, stopFile } = start();
  const handBack = control.pause('the user has taken over', 'Wait.');
  stopFile.stop();
  handBack();
  writeFileSync(join(folder, 'stopped'), '');
  expect(control.refusal()?.code).toBe('PAUSED');
  stopFile.resume();
  expect(control.refusal()).toBeUndefined();
});

test('a server without a usable home folder works, and still obeys its hotkey', () => {
  const { control } = start('file/control');
  control.registration.flush();
  expect(control.refusal()).toBeUndefined();
  control.stopAll();
  expect(control.refusal()?.code).toBe('PAUSED');
});

test('the list leaves out damaged entries and those from before the machine started', () => {
  const { control, folder } = start();
  mkdirSync(join(folder, 'servers'));
  writeFileSync(join(folder, 'servers/damaged.json'), '{"pid":');
  writeFileSync(join(folder, 'servers/old.json'), JSON.stringify({ ...control.registration.record, startedAt: 1 }));
  control.registration.flush();
  expect(readdirSync(join(folder, 'servers'))).not.toContain('old.json');
  expect(runningServers(folder)).toEqual([control.registration.record]);
});
