import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { copyOf } from '../base/frame.ts';
import { contains, intersection } from '../base/geometry.ts';
import { scrolledStretch } from '../desktop/actions/scrolled.ts';
import { movePointer } from '../desktop/input/interruption.ts';
import { waitOnScreen } from '../desktop/screen-wait.ts';
import { TIMES } from '../desktop/timing.ts';
import { requireCaughtUp } from '../desktop/windows/responding.ts';
import { aim, checkOptionalSpot, hitBy, optionalSpot } from './aiming.ts';
import { defineTool } from './tool.ts';

const MAX_NOTCHES = 1000;
const POLL_MS = 50;
/** What scrolls under the pointer may be blank for this many pixels around it. */
const MAX_BLANK = 150;

const notches = z.number().min(-MAX_NOTCHES).max(MAX_NOTCHES).default(0);
/** A fraction of a notch still scrolls. */
const whole = (amount: number): number => Math.sign(amount) * Math.max(1, Math.round(Math.abs(amount)));

export const scroll = defineTool({
  name: 'da_scroll',
  description:
    'Turn the wheel by notches of about three lines; positive is right and down. Says whether anything moved.',
  effect: 'acts',
  schema: z.strictObject({ dx: notches, dy: notches, ...optionalSpot }),
  check(args, services) {
    checkOptionalSpot(args, services);
    if (args.dx === 0 && args.dy === 0)
      throw new DaError('INVALID_ARGUMENT', 'there is nothing to scroll by', 'Give dy or dx, such as dy: 3.');
  },
  async run(args, context) {
    const { desktop, call } = context;
    const target = await aim(context, [args], { image: args.image, presses: false });
    const { layout, pointer, pixels } = target;
    if (pixels[0]) await movePointer(pointer, pixels[0]);
    const point = pixels[0] ?? (pointer.isHidden ? undefined : await pointer.position());
    const window = call.targets[0]?.window?.area;
    const display = layout.displays.find(({ area }) => point && contains(area, point)) ?? layout.primary;
    const area = (window && point && contains(window, point) && intersection(window, display.area)) || display.area;
    const before = await desktop.withFrame(layout, area, copyOf);
    await pointer.scroll(whole(args.dx), whole(args.dy));
    await requireCaughtUp(desktop);
    const isVertical = args.dy !== 0;
    const at = isVertical ? point?.y : point?.x;
    let moved = false;
    const wait = { timeoutMs: TIMES.scrollReaction, intervalMs: POLL_MS };
    const hasMovedHere = await waitOnScreen(context, wait, async () => {
      const stretch = await desktop.withFrame(layout, area, (now) => scrolledStretch(before, now, isVertical));
      if (!stretch) return undefined;
      moved = true;
      return at === undefined || (at > stretch.from - MAX_BLANK && at < stretch.to + MAX_BLANK) || undefined;
    });
    const note = moved
      ? 'What moved is far from the pointer, so it may have moved by itself.'
      : 'It is at the end, or nothing there scrolls. Over a drop-down or a slider, the wheel changes its value.';
    const outcome = hasMovedHere ? { moved } : { moved, note };
    return { data: { ...(point && layout.toShared(point)), ...hitBy(target), ...outcome } };
  },
});
