// What input has in common on every compositor.
import { setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button } from '../../desktop/engine.ts';
import { isBusy, sleepMark } from '../linux/processes.ts';
import { backlogsAt } from './client/backlog.ts';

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
const MAX_CATCH_UP_MS = 500;
const UNKNOWN_PROGRAM_MS = 30;
/** Longer than a program sleeps while it waits to draw its next frame. */
const IDLE_LOOKS = 6;
const LOOK_MS = 10;
const MAX_SETTLING_MS = 3000;
const UNKNOWN_SETTLING_MS = 300;
/** A socket holds 208 KB by default. */
const MAX_BACKLOG_BYTES = 32_768;
const MAX_STALL_MS = 10_000;

export function lastPlace(point: Point | undefined): Point {
  if (point) return point;
  throw new DaError(
    'UNSUPPORTED',
    'this desktop does not tell where the pointer is',
    'Put it somewhere with da_move_mouse.',
  );
}

/**
 * A compositor disconnects a program whose unread events fill its socket, and that ends the program. Gives a wait that
 * lasts for as long as any program is much further behind than it is now.
 */
export function backlogGuard(socketPath: string): () => Promise<void> {
  const before = backlogsAt(socketPath);
  const isBehind = ([client, bytes]: [number, number]): boolean =>
    bytes > (before.get(client) ?? 0) + MAX_BACKLOG_BYTES;
  return async () => {
    for (const end = performance.now() + MAX_STALL_MS; [...backlogsAt(socketPath)].some(isBehind); await sleep(5)) {
      if (performance.now() > end)
        throw new DaError(
          'TIMEOUT',
          'the program has stopped taking keys',
          'Wait until it responds, then check what has arrived.',
        );
    }
  };
}

/** Lets a program work off the events sent so far. */
export async function catchUp(pid: number | undefined): Promise<void> {
  if (pid === undefined) return sleep(UNKNOWN_PROGRAM_MS);
  const end = performance.now() + MAX_CATCH_UP_MS;
  while (sleepMark(pid) === undefined && performance.now() < end) await sleep(1);
}

/** Waits until a program, with its helper processes, has done all that it was asked to. */
export async function settle(pid: number | undefined): Promise<void> {
  if (pid === undefined) return sleep(UNKNOWN_SETTLING_MS);
  const end = performance.now() + MAX_SETTLING_MS;
  for (let idle = 0; idle < IDLE_LOOKS && performance.now() < end; idle = isBusy(pid) ? 0 : idle + 1)
    await sleep(LOOK_MS);
}
