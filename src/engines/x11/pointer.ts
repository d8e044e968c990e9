import type { Extensions } from 'x11';
import { Serial } from '../../base/async.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button, Pointer } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';
import type { ManagerBacklog } from './manager-backlog.ts';

const BUTTON_PRESS = 4;
const BUTTON_RELEASE = 5;
const MOTION = 6;
const BUTTON_NUMBERS: Record<Button, number> = { left: 1, middle: 2, right: 3, back: 8, forward: 9 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };

/** Each refuses the input by throwing. */
export interface PointerChecks {
  /** Asks early what the others need. They ask again if that fails or has become old. */
  prepare(): Promise<unknown>;
  beforeMove(to: Point): Promise<unknown>;
  /** Also before a scroll. */
  beforePress(position: () => Promise<Point>): Promise<unknown>;
}

/**
 * A move or a release ends once it is sent. The checks before it have just shown that the server answers, and whatever
 * is asked next is answered after it.
 */
export function createPointer(
  x: Connection,
  xtest: Extensions['xtest'],
  backlog: ManagerBacklog,
  checks: PointerChecks,
): Pointer {
  const order = new Serial();
  let lastMove: Promise<void> | undefined;
  let mapping: Promise<number[]> | undefined;
  // Each action asks for the layout first, and any change made before that is reported before the answer.
  x.onEvent(({ name }) => {
    if (name === 'MappingNotify') mapping = undefined;
  });

  /** Finds the physical button for a meaning, which differs for left-handed users and reversed scrolling. */
  async function physicalButtons(): Promise<(logical: number) => number> {
    mapping ??= x.ask((callback) => x.client.GetPointerMapping(callback));
    const meanings = await mapping;
    return (logical) => meanings.indexOf(logical) + 1 || logical;
  }

  async function position(): Promise<Point> {
    const { rootX, rootY } = await x.ask<{ rootX: number; rootY: number }>((callback) =>
      x.client.QueryPointer(x.root, callback),
    );
    return { x: rootX, y: rootY };
  }

  /** Sends buttons in their turn. If they were asked for during a move, they fail with it, since they would miss. */
  function sendButtons<T>(send: (physical: (logical: number) => number) => T): Promise<T> {
    const move = lastMove;
    return order.run(async () => {
      await move;
      await backlog.untilCleared();
      const [physical] = await Promise.all([physicalButtons(), checks.beforePress(position)]);
      const result = send(physical);
      backlog.noteClick();
      return result;
    });
  }

  return {
    // A call that is cancelled during a long wait must still be able to stop before its click.
    get keepsOrder() {
      return backlog.hasReadKeymap;
    },
    position,
    prepare: () => void checks.prepare().catch(() => undefined),
    async move(to) {
      const sent = order.run(async () => {
        // Waiting between the move and its click would give a person time to move the pointer.
        await backlog.untilCleared();
        await checks.beforeMove(to);
        xtest.FakeInput(MOTION, 0, 0, x.root, to.x, to.y);
      });
      lastMove = sent;
      try {
        await sent;
      } finally {
        if (lastMove === sent) lastMove = undefined;
      }
    },
    press: (button) =>
      sendButtons((physical) => {
        const number = physical(BUTTON_NUMBERS[button]);
        xtest.FakeInput(BUTTON_PRESS, number, 0, x.root, 0, 0);
        return () => {
          xtest.FakeInput(BUTTON_RELEASE, number, 0, x.root, 0, 0);
          x.flush();
          return Promise.resolve();
        };
      }),
    async scroll(dx, dy) {
      await sendButtons((physical) => {
        const turn = (button: number, notches: number): void => {
          for (let notch = 0; notch < notches; notch++) {
            xtest.FakeInput(BUTTON_PRESS, physical(button), 0, x.root, 0, 0);
            xtest.FakeInput(BUTTON_RELEASE, physical(button), 0, x.root, 0, 0);
          }
        };
        turn(dy < 0 ? WHEEL.up : WHEEL.down, Math.abs(dy));
        turn(dx < 0 ? WHEEL.left : WHEEL.right, Math.abs(dx));
      });
      await x.sync();
    },
  };
}
