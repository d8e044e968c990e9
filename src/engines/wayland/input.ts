// What input has in common on every compositor.
import { setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button } from '../../desktop/engine.ts';
import { sleepMark } from '../linux/processes.ts';

/** From Linux's input-event-codes.h. */
export const BUTTON_CODES: Record<Button, number> = {
  left: 0x110,
  right: 0x111,
  middle: 0x112,
  back: 0x113,
  forward: 0x114,
};
export const AXES = { vertical: 0, horizontal: 1 } as const;
/** XKB's keycodes are this much above the kernel's. */
export const XKB_OFFSET = 8;

/** A program that never sleeps, such as a game, still gets its keys. */
const LONGEST_CATCH_UP_MS = 500;
const UNKNOWN_PROGRAM_MS = 30;

export function lastPlace(point: Point | undefined): Point {
  if (point) return point;
  throw new DaError(
    'UNSUPPORTED',
    'this desktop does not tell where the pointer is',
    'Put it somewhere with da_move_mouse.',
  );
}

/** Lets a program work off the events sent so far. A compositor disconnects one that falls too far behind. */
export async function catchUp(pid: number | undefined): Promise<void> {
  if (pid === undefined) return sleep(UNKNOWN_PROGRAM_MS);
  const end = performance.now() + LONGEST_CATCH_UP_MS;
  while (sleepMark(pid) === undefined && performance.now() < end) await sleep(1);
}
