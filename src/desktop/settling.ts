import { copyOf, type Frame } from '../base/frame.ts';
import { areaOf, intersection, type Rect } from '../base/geometry.ts';
import { type Change, changeBetween } from '../vision/change.ts';
import type { Desktop } from './desktop.ts';
import type { StopWatching } from './engine.ts';
import type { Layout } from './layout.ts';
import { type Scope, sightOf } from './scope.ts';
import { waitUntil } from './waiting.ts';

export interface Patience {
  /** How long a first change may take. */
  readonly reactionMs: number;
  /** The pause after a change that ends the wait. */
  readonly quietMs: number;
  readonly timeoutMs: number;
  /** From then on, a small animation no longer keeps the wait going. */
  readonly animationMs?: number;
  readonly followsInput?: boolean;
}

/** For after an action. */
export const USUAL_PATIENCE: Patience = {
  reactionMs: 500,
  quietMs: 200,
  timeoutMs: 3000,
  animationMs: 900,
  followsInput: true,
};

const LONGEST_GAP_MS = 50;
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

  /** Says what differs from the beginning, and what was still changing if the screen did not come to rest. */
  async settle(patience: Patience, signal: AbortSignal): Promise<{ changed?: Rect; restless?: Rect }> {
    const { area } = this.#first;
    const [screen, sight] = await Promise.all([this.#desktop.need('screen'), sightOf(this.#desktop, this.#scope)]);
    const { reactionMs, quietMs, timeoutMs, animationMs = timeoutMs } = patience;
    // A program that is still busy with the input draws nothing, which is not rest.
    if (patience.followsInput) await (await this.#desktop.engine()).windows?.caughtUp?.(timeoutMs);
    const began = performance.now();
    let last = this.#first;
    let latest: Change | undefined;
    let [restsAt, largeRestsAt] = [began + reactionMs, began];
    const watch = (onChange: () => void): StopWatching | undefined =>
      screen.watch?.((damaged) => intersection(area, damaged) && onChange());
    const isAtRest = await waitUntil({ timeoutMs, intervalMs: LONGEST_GAP_MS, signal, watch }, async () => {
      const now = performance.now();
      const change = await this.#desktop.withFrame(this.layout, area, (frame) => {
        const found = changeBetween(last, frame, sight.includes);
        // A caret's blink may stay out of it, as it never counts.
        if (found && last === this.#first) last = copyOf(frame);
        else if (found) last.pixels.set(frame.pixels);
        return found;
      });
      if (change) [latest, restsAt] = [change, performance.now() + quietMs];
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
