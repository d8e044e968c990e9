import { DaError } from '../../base/errors.ts';
import { Win } from './constants.ts';
import { STRUCTS, Struct } from './structs.ts';
import type { Win32 } from './win32.ts';

export function mouseEvent(flags: number, data = 0, dx = 0, dy = 0): Buffer {
  return new Struct('INPUT', {
    type: Win.INPUT_MOUSE,
    'mi.dx': dx,
    'mi.dy': dy,
    'mi.mouseData': data,
    'mi.dwFlags': flags,
  }).bytes;
}

export function keyEvent(virtualKey: number, scanCode: number, flags: number): Buffer {
  return new Struct('INPUT', {
    type: Win.INPUT_KEYBOARD,
    'ki.wVk': virtualKey,
    'ki.wScan': scanCode,
    'ki.dwFlags': flags,
  }).bytes;
}

/** No other input comes between the events of one call. */
export function sendInput(api: Win32, events: readonly Buffer[]): void {
  if (events.length === 0 || api.SendInput(events.length, Buffer.concat(events), STRUCTS.INPUT.size) === events.length)
    return;
  throw new DaError(
    'PERMISSION_DENIED',
    `Windows refused the input (error ${api.GetLastError()})`,
    'Check that the screen is unlocked and no program blocks input.',
  );
}
