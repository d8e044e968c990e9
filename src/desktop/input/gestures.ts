import { setTimeout as sleep } from 'node:timers/promises';
import { allFinished, pause } from '../../base/async.ts';
import type { Point } from '../../base/geometry.ts';
import type { Desktop } from '../desktop.ts';
import type { Button, Pointer } from '../engine.ts';
import { movePointer, PointerWatch, withProgress } from './interruption.ts';
import type { Key } from './keys.ts';

const STEP_MS = 8;
/** Toolkits begin a drag only after several moves with the button down. */
const MIN_STEPS = 8;
/** A drop target answers the drag's last move before it accepts a release. */
const DROP_MS = 40;

/** Chromium takes two presses with one timestamp for the same press. */
const BETWEEN_CLICKS_MS = 20;
/** The longest default time within which toolkits count clicks together. */
const DOUBLE_CLICK_MS = 500;

const lastClickTimes = new WeakMap<Pointer, number>();

export async function whileHolding(desktop: Desktop, keys: readonly Key[], act: () => Promise<void>): Promise<void> {
  if (keys.length === 0) return act();
  const release = await (await desktop.need('keyboard')).hold(keys);
  try {
    await act();
  } finally {
    await release();
  }
}

export async function moveAnd(
  pointer: Pointer,
  to: Point,
  signal: AbortSignal,
  act: () => Promise<void>,
): Promise<void> {
  const moving = movePointer(pointer, to);
  if (!pointer.keepsOrder) await moving.then(() => signal.throwIfAborted());
  await allFinished([moving, act()]);
}

export async function click(pointer: Pointer, button: Button, count: number): Promise<void> {
  if (pointer.click) return pointer.click(button, count);
  for (let done = 0; done < count; done++) {
    if (done > 0) await sleep(BETWEEN_CLICKS_MS);
    const release = await pointer.press(button);
    await release();
  }
  lastClickTimes.set(pointer, performance.now());
}

/**
 * A double click that closely follows another click is counted together with it, by GTK even in another place. This
 * wait comes before aiming, so that the target is still checked at the last moment.
 */
export async function separateClicks(desktop: Desktop, count: number, signal: AbortSignal): Promise<void> {
  const last = count > 1 ? lastClickTimes.get(await desktop.need('pointer')) : undefined;
  if (last !== undefined) await pause(last + DOUBLE_CLICK_MS - performance.now(), signal);
}

/** The points after the first at which to stop along a path: every corner, and about `steps` more, evenly spread. */
export function stopsAlong(path: readonly Point[], steps: number): Point[] {
  const lengths = path.slice(1).map((to, index) => Math.hypot(to.x - path[index].x, to.y - path[index].y));
  const total = lengths.reduce((sum, length) => sum + length, 0) || 1;
  return lengths.flatMap((length, index) => {
    const from = path[index];
    const to = path[index + 1];
    const count = Math.max(1, Math.ceil((steps * length) / total));
    return Array.from({ length: count }, (_, step) => ({
      x: Math.round(from.x + ((to.x - from.x) * (step + 1)) / count),
      y: Math.round(from.y + ((to.y - from.y) * (step + 1)) / count),
    }));
  });
}

export async function glide(
  pointer: Pointer,
  path: readonly Point[],
  durationMs: number,
  signal: AbortSignal,
): Promise<void> {
  const stops = stopsAlong(path, Math.max(MIN_STEPS, durationMs / STEP_MS));
  const person = new PointerWatch({ pointer });
  const began = performance.now();
  let looked = 0;
  for (const [index, stop] of stops.entries()) {
    await pause(began + (durationMs * (index + 1)) / stops.length - performance.now(), signal);
    // A dense path has many stops within a millisecond, and looking for a person at each would slow it down.
    const isTimeToLook = performance.now() - looked >= STEP_MS / 2;
    if (isTimeToLook)
      await person
        .check()
        .catch((error) =>
          Promise.reject(withProgress(error, `after ${Math.round((100 * index) / stops.length)}% of the way`)),
        );
    await movePointer(pointer, stop);
    if (isTimeToLook) looked = await person.accept().then(() => performance.now());
    else person.skip();
  }
}

/** The pointer is at the start of the path. */
export async function dragAlong(
  pointer: Pointer,
  path: readonly Point[],
  button: Button,
  durationMs: number,
  signal: AbortSignal,
): Promise<void> {
  const release = await pointer.press(button);
  try {
    await glide(pointer, path, durationMs, signal);
    await pause(DROP_MS, signal);
  } finally {
    await release();
  }
}
