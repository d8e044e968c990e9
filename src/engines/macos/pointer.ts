import { DaError } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button, Pointer } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Arrangement } from './arrangement.ts';
import { Mac } from './constants.ts';
import { type Events, pressing } from './events.ts';
import type { Frameworks, Ref } from './frameworks.ts';
import { Pool } from './objects.ts';

const OTHER = { down: Mac.kCGEventOtherMouseDown, up: Mac.kCGEventOtherMouseUp, drag: Mac.kCGEventOtherMouseDragged };
const BUTTONS: Record<Button, Record<'number' | 'down' | 'up' | 'drag', number>> = {
  left: { number: 0, down: Mac.kCGEventLeftMouseDown, up: Mac.kCGEventLeftMouseUp, drag: Mac.kCGEventLeftMouseDragged },
  right: {
    number: 1,
    down: Mac.kCGEventRightMouseDown,
    up: Mac.kCGEventRightMouseUp,
    drag: Mac.kCGEventRightMouseDragged,
  },
  middle: { number: 2, ...OTHER },
  back: { number: 3, ...OTHER },
  forward: { number: 4, ...OTHER },
};
/** The system's defaults for what counts as one double click. */
const DOUBLE_CLICK = { ms: 500, points: 4 };
/** As on other systems. One line would be only ten points. */
const LINES_PER_NOTCH = 3;

const isWithin = (points: number, a: Point, b: Point): boolean =>
  Math.abs(a.x - b.x) < points && Math.abs(a.y - b.y) < points;

export function createPointer(api: Frameworks, access: Access, events: Events): Pointer {
  const held = new Set<Button>();
  let aim: Point | undefined;
  // Programs do not count clicks: they read the count from the event.
  let lastClick: { button: Button; at: Point; time: number; count: number } | undefined;

  // Recent versions ignore a drag, and a click that should activate a window, unless its events share a number.
  let pressNumber = 0;

  /** A little above that of the latest press from any device, as the system wants it. */
  function nextPressNumber(): number {
    const presses = [BUTTONS.left, BUTTONS.right, OTHER].map(({ down }) =>
      api.CGEventSourceCounterForEventType(Mac.kCGEventSourceStateHIDSystemState, down),
    );
    return (
      Math.max(
        pressNumber,
        presses.reduce((sum, count) => sum + count),
      ) + 1
    );
  }

  const reported = (): Point => Pool.run(api, (pool) => api.CGEventGetLocation(pool.own(api.CGEventCreate(null))));

  /** macOS may round the pointer to a whole point, which is two pixels on a Retina display. */
  function location(): Point {
    const now = reported();
    return aim && isWithin(1, aim, now) ? aim : now;
  }

  function mouseEvent(type: number, at: Point, button: Button, fields: [field: number, value: number][]): Ref | null {
    const event = api.CGEventCreateMouseEvent(events.source, type, at, BUTTONS[button].number);
    if (type !== Mac.kCGEventMouseMoved) api.CGEventSetIntegerValueField(event, Mac.kCGMouseEventNumber, pressNumber);
    for (const [field, value] of fields) api.CGEventSetIntegerValueField(event, field, value);
    return event;
  }

  return {
    position: async () => Arrangement.read(api).toPixel(location()),

    async move(pixel) {
      access.checkControl();
      const from = location();
      const to = Arrangement.read(api).toPoint(pixel);
      const button = [...held].at(0);
      // With a button down, a plain move is no drag.
      const type = button ? BUTTONS[button].drag : Mac.kCGEventMouseMoved;
      events.send(
        mouseEvent(type, to, button ?? 'left', [
          [Mac.kCGMouseEventDeltaX, Math.round(to.x) - Math.round(from.x)],
          [Mac.kCGMouseEventDeltaY, Math.round(to.y) - Math.round(from.y)],
        ]),
      );
      aim = to;
      if (lastClick && !isWithin(DOUBLE_CLICK.points, lastClick.at, to)) lastClick = undefined;
      if (await events.arrival(() => isWithin(1, reported(), to))) return;
      throw new DaError(
        'PERMISSION_DENIED',
        'the pointer did not follow, as macOS dropped the move, or a program or a person holds it',
        'Leave the program that confines it, or check Accessibility in System Settings > Privacy & Security.',
      );
    },

    async press(button) {
      access.checkControl();
      const at = location();
      const time = performance.now();
      const before = lastClick?.button === button ? lastClick : undefined;
      const isRepeat = before && time - before.time < DOUBLE_CLICK.ms && isWithin(DOUBLE_CLICK.points, before.at, at);
      const count = isRepeat ? before.count + 1 : 1;
      lastClick = { button, at, time, count };
      pressNumber = nextPressNumber();
      return pressing((isDown) => {
        if (isDown) held.add(button);
        else held.delete(button);
        const type = BUTTONS[button][isDown ? 'down' : 'up'];
        return events.deliver(mouseEvent(type, location(), button, [[Mac.kCGMouseEventClickState, count]]));
      });
    },

    async scroll(dx, dy) {
      access.checkControl();
      // A wheel's positive directions are up and left.
      const lines = (notches: number, done: number): number =>
        done < Math.abs(notches) ? -Math.sign(notches) * LINES_PER_NOTCH : 0;
      for (let done = 0; done < Math.max(Math.abs(dx), Math.abs(dy)); done++) {
        const wheels = [lines(dy, done), lines(dx, done), 0] as const;
        await events.deliver(
          api.CGEventCreateScrollWheelEvent2(events.source, Mac.kCGScrollEventUnitLine, 2, ...wheels),
        );
      }
    },
  };
}
