import { copyOf, type Frame } from '../base/frame.ts';
import { areaOf, contains, intersection, type Point, type Rect } from '../base/geometry.ts';
import { type Change, changeBetween } from '../vision/change.ts';
import type { Desktop } from './desktop.ts';
import type { StopWatching } from './engine.ts';
import type { Layout } from './layout.ts';
import { type Scope, type Sight, sightOf } from './scope.ts';
import type { SettleTimes } from './timing.ts';
import { waitUntil } from './waiting.ts';
import { Stack } from './windows/stack.ts';

const MAX_LOOK_GAP_MS = 50;
/** A change of less than this share of the area may be a spinner. */
const SMALL_SHARE = 0.005;

/** Follows a scope's pixels from one moment on. The client's own window, which shows a spinner, does not count. */
export class ScreenWatch {
  readonly layout: Layout;
  readonly #desktop: Desktop;
  readonly #scope: Scope;
  readonly #first: Frame;

  constructor(desktop: Desktop, scope: Scope, first: Frame) {
    this.layout = scope.layout;
    this.#desktop = desktop;
    this.#scope = scope;
    this.#first = first;
  }

  static async begin(desktop: Desktop, scope: Scope): Promise<ScreenWatch> {
    return new ScreenWatch(
      desktop,
      scope,
      await desktop.withFrame(scope.layout, scope.area ?? scope.layout.whole, copyOf),
    );
  }

  /** Ends at the first change outside `ignored`, and says whether one came in time. */
  async changes(timeoutMs: number, signal: AbortSignal, ignored?: Rect): Promise<boolean> {
    const [screen, sight] = await Promise.all([this.#desktop.need('screen'), this.#sight()]);
    const counts = (point: Point): boolean => sight.includes(point) && !(ignored && contains(ignored, point));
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

  /** Says what differs from the beginning, and what was still changing if the screen did not come to rest. */
  async settle(times: SettleTimes, signal: AbortSignal): Promise<{ changed?: Rect; restless?: Rect }> {
    const { area } = this.#first;
    const [screen, sight] = await Promise.all([this.#desktop.need('screen'), this.#sight()]);
    const { reactionMs, quietMs, timeoutMs, animationMs = timeoutMs } = times;
    const began = performance.now();
    let last = this.#first;
    let latest: Change | undefined;
    let restsAt = began + reactionMs;
    let largeRestsAt = began;
    const watch = (onChange: () => void): StopWatching | undefined =>
      screen.watch?.((damaged) => intersection(area, damaged) && onChange());
    const isAtRest = await waitUntil({ timeoutMs, intervalMs: MAX_LOOK_GAP_MS, signal, watch }, async () => {
      const now = performance.now();
      const change = await this.#desktop.withFrame(this.layout, area, (frame) => {
        const found = changeBetween(last, frame, sight.includes);
        // A caret's blink is never a change, so the kept frame need not follow it.
        if (found && last === this.#first) last = copyOf(frame);
        else if (found) last.pixels.set(frame.pixels);
        return found;
      });
      latest = change ?? latest;
      if (change) restsAt = performance.now() + quietMs;
      if (change && change.pixels > SMALL_SHARE * areaOf(area)) largeRestsAt = restsAt;
      if (now >= restsAt) return true;
      return now >= Math.max(began + animationMs, largeRestsAt) ? false : undefined;
    });
    return {
      changed: changeBetween(this.#first, last, sight.includes)?.area,
      restless: isAtRest ? undefined : latest?.area,
    };
  }
}
