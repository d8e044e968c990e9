import { setTimeout as sleep } from 'node:timers/promises';
import { intersection, type Rect } from '../../base/geometry.ts';
import { blank, subtract } from '../../base/regions.ts';
import type { Screen } from '../../desktop/engine.ts';
import { overriding } from './overriding.ts';
import type { WindowGuard } from './window-guard.ts';

/** A window's pixels stay on the screen while it fades out, or until the window that lay below has drawn itself. */
const REDRAW_MS = 250;

/** A screen on which what is off limits is blank. */
export function guardScreen(screen: Screen, guard: WindowGuard): Screen {
  let lastHidden: readonly Rect[] = [];

  return overriding(screen, {
    async capture(frame) {
      const before = (await guard.survey()).hiddenIn(frame.area);
      const uncovered = lastHidden.flatMap((area) => subtract(area, before));
      if (uncovered.some((area) => intersection(area, frame.area))) await sleep(REDRAW_MS);
      await screen.capture(frame);
      // A window may have appeared or moved meanwhile. If that cannot be told, the frame must not keep its pixels.
      let hidden = [frame.area];
      try {
        lastHidden = (await guard.survey()).hiddenIn(frame.area);
        hidden = [...before, ...lastHidden];
      } finally {
        blank(frame, hidden);
      }
    },
  });
}
