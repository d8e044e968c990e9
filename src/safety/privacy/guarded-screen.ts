import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Frame } from '../../base/frame.ts';
import { intersection, type Rect, union } from '../../base/geometry.ts';
import { guarded } from '../../base/guarded.ts';
import { blank, subtract } from '../../base/regions.ts';
import type { Screen } from '../../desktop/engine.ts';
import type { WindowGuard } from './window-guard.ts';

/** A window's pixels stay on the screen while it fades out, or until the window that lay below has drawn itself. */
const REDRAW_MS = 250;

/** A screen on which what is off limits is blank. */
export function guardScreen(screen: Screen, guard: WindowGuard): Screen {
  let lastHidden: readonly Rect[] = [];

  /** False if a denied window appeared or moved meanwhile, so that the frame may have caught it anywhere on its way. */
  async function tryCapture(frame: Frame): Promise<boolean> {
    const before = (await guard.survey()).hiddenIn(frame.area);
    const uncovered = lastHidden.flatMap((area) => subtract(area, before));
    if (uncovered.some((area) => intersection(area, frame.area))) await sleep(REDRAW_MS);
    await screen.capture(frame);
    // If the second survey fails, the frame keeps none of its pixels.
    let hidden = [frame.area];
    try {
      lastHidden = (await guard.survey()).hiddenIn(frame.area);
      const isSteady = isDeepStrictEqual(before, lastHidden);
      hidden = isSteady ? before : [union([...before, ...lastHidden])];
      return isSteady;
    } finally {
      blank(frame, hidden);
    }
  }

  return guarded(
    screen,
    {},
    {
      async capture(frame) {
        if (!(await tryCapture(frame))) await tryCapture(frame);
      },
    },
  );
}
