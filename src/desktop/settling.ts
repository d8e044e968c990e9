import { pause } from '../base/async.ts';
import { copyOf, type Frame } from '../base/frame.ts';
import { areaOf, intersection, type Point, type Rect } from '../base/geometry.ts';
import { type Change, changeBetween } from '../vision/change.ts';
import type { Desktop } from './desktop.ts';
import type { StopWatching } from './engine.ts';
import type { Layout } from './layout.ts';
import { Motion } from './motion.ts';
import { type Scope, type Sight, sightOf } from './scope.ts';
import { MOTION, type SettleTimes } from './timing.ts';
import { waitUntil } from './waiting.ts';
import { Stack } from './windows/stack.ts';

const MAX_LOOK_GAP_MS = 50;
/** A change of less than this share of the area may be a spinner. */
const SMALL_SHARE = 0.005;

export interface Settling {
  /** What differs from the beginning. */
  readonly changed?: Rect;
  /** What was still changing, if the screen did not come to rest. */
  readonly restless?: Rect;
  /** What moved before the beginning and still does. It was not waited for. */
  readonly moving?: Rect;
}

/** Follows a scope's pixels from one moment on. The client's own window, which shows a spinner, does not count. */
export class ScreenWatch {
  readonly layout: Layout;
  readonly #desktop: Desktop;
  readonly #scope: Scope;
  readonly #first: Frame;
  readonly #began = performance.now();
  #motion: Motion | undefined;

  constructor(desktop: Desktop, scope: Scope, first: Frame) {
    this.layout = scope.layout;
    this.#desktop = desktop;
    this.#scope = scope;
    this.#first = first;
    const { motion } = desktop.history;
    this.#motion = motion?.isFresh ? motion : undefined;
  }

  static async begin(desktop: Desktop, scope: Scope): Promise<ScreenWatch> {
    return new ScreenWatch(
      desktop,
      scope,
      await desktop.withFrame(scope.layout, scope.area ?? scope.layout.whole, copyOf),
    );
  }

  /** Ends at the first change that is not ignored, and says whether one came in time. */
  async changes(timeoutMs: number, signal: AbortSignal, isIgnored?: (point: Point) => boolean): Promise<boolean> {
    const [screen, sight] = await Promise.all([this.#desktop.need('screen'), this.#sight()]);
    const counts = (point: Point): boolean => sight.includes(point) && !isIgnored?.(point);
    const wait = { timeoutMs, intervalMs: MAX_LOOK_GAP_MS, signal, watch: screen.watch?.bind(screen) };
    const change = await waitUntil(wait, () =>
      this.#desktop.withFrame(this.layout, this.#first.area, (frame) => changeBetween(this.#first, frame, counts)),
    );
    return change !== undefined;
  }

  async #sight(): Promise<Sight> {
    const hasNoOwnWindow = !this.#scope.window && this.#desktop.history.lastList?.own.length === 0;
    return hasNoOwnWindow ? { includes: () => true } : sightOf(this.#scope, await Stack.of(this.#desktop));
  }

  /** Moves the beginning to now, and gives what has changed since the former one. */
  #restart(sight: Sight): Promise<Change | undefined> {
    return this.#desktop.withFrame(this.layout, this.#first.area, (frame) => {
      const change = changeBetween(this.#first, frame, sight.includes);
      this.#first.pixels.set(frame.pixels);
      return change;
    });
  }

  /** Begins anew, just before an action. What has been moving until now is no reaction, so `settle` will not wait for it. */
  async restartPastMotion(signal: AbortSignal): Promise<void> {
    const { history } = this.#desktop;
    const sight = await this.#sight();
    if (history.msSinceInput < MOTION.afterInputMs) return void (await this.#restart(sight));
    history.lastGlance = performance.now();
    await pause(this.#began + MOTION.glanceMs - performance.now(), signal);
    if (!(await this.#restart(sight)) && !history.motion) return;
    // A single change may be a window that has just finished drawing.
    await pause(MOTION.confirmMs, signal);
    const change = await this.#restart(sight);
    this.#motion = change && new Motion().add(change.parts);
    history.motion = this.#motion;
  }

  /** Waits until the screen has come to rest. Only times with an `animationMs` make allowance for known motion. */
  async settle(times: SettleTimes, signal: AbortSignal): Promise<Settling> {
    const { area } = this.#first;
    const [screen, sight] = await Promise.all([this.#desktop.need('screen'), this.#sight()]);
    const { reactionMs, quietMs, timeoutMs, animationMs = timeoutMs } = times;
    const known = times.animationMs === undefined ? undefined : this.#motion;
    const isReaction = (point: Point): boolean => sight.includes(point) && !known?.includes(point);
    const lasting = new Motion();
    const began = performance.now();
    let last = this.#first;
    let latest: Change | undefined;
    let moving: { readonly area: Rect; readonly time: number } | undefined;
    let restsAt = began + reactionMs;
    let largeRestsAt = began;
    const watch = (onChange: () => void): StopWatching | undefined =>
      screen.watch?.((damaged) => intersection(area, damaged) && onChange());
    const isAtRest = await waitUntil({ timeoutMs, intervalMs: MAX_LOOK_GAP_MS, signal, watch }, async () => {
      const now = performance.now();
      const change = await this.#desktop.withFrame(this.layout, area, (frame) => {
        const found = changeBetween(last, frame, sight.includes);
        if (!found) return undefined;
        const reaction = known ? changeBetween(last, frame, isReaction) : found;
        if (!reaction) moving = { area: found.area, time: now };
        if (now > began + animationMs) lasting.add(found.parts);
        // A caret's blink is never a change, so the kept frame need not follow it.
        if (last === this.#first) last = copyOf(frame);
        else last.pixels.set(frame.pixels);
        return reaction;
      });
      latest = change ?? latest;
      if (change) restsAt = performance.now() + quietMs;
      if (change && change.pixels > SMALL_SHARE * areaOf(area)) largeRestsAt = restsAt;
      if (now >= restsAt) return true;
      return now >= Math.max(began + animationMs, largeRestsAt) ? false : undefined;
    });
    const ended = performance.now();
    if (known && moving) known.seenAt = moving.time;
    if (!isAtRest && times.animationMs !== undefined && ended - began >= MOTION.lastingMs)
      this.#desktop.history.motion = lasting;
    return {
      changed: changeBetween(this.#first, last, sight.includes)?.area,
      restless: isAtRest ? undefined : latest?.area,
      moving: moving && ended - moving.time < MOTION.confirmMs + quietMs ? moving.area : undefined,
    };
  }
}
