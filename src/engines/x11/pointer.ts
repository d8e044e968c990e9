import type { Extensions } from 'x11';
import type { Button, Pointer } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';

import type { ManagerBacklog } from './manager-backlog.ts';

const BUTTON_PRESS = 4;
const BUTTON_RELEASE = 5;
const MOTION = 6;
const BUTTON_NUMBERS: Record<Button, number> = { left: 1, middle: 2, right: 3, back: 8, forward: 9 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };

export function createPointer(x: Connection, xtest: Extensions['xtest'], backlog: ManagerBacklog): Pointer {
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

  return {
    // A call that is cancelled during a long wait must still be able to stop before its click.
    get keepsOrder() {
      return backlog.hasReadKeymap;
    },
    async position() {
      const { rootX, rootY } = await x.ask<{ rootX: number; rootY: number }>((callback) =>
        x.client.QueryPointer(x.root, callback),
      );
      return { x: rootX, y: rootY };
    },
    async move(to) {
      // Waiting between the move and its click would give a person time to move the pointer.
      await backlog.untilCleared();
      xtest.FakeInput(MOTION, 0, 0, x.root, to.x, to.y);
      await x.sync();
    },
    async press(button) {
      await backlog.untilCleared();
      const physical = (await physicalButtons())(BUTTON_NUMBERS[button]);
      xtest.FakeInput(BUTTON_PRESS, physical, 0, x.root, 0, 0);
      backlog.noteClick();
      return () => {
        xtest.FakeInput(BUTTON_RELEASE, physical, 0, x.root, 0, 0);
        return x.sync();
      };
    },
    async scroll(dx, dy) {
      await backlog.untilCleared();
      const physical = await physicalButtons();
      const turn = (button: number, notches: number): void => {
        for (let notch = 0; notch < notches; notch++) {
          xtest.FakeInput(BUTTON_PRESS, physical(button), 0, x.root, 0, 0);
          xtest.FakeInput(BUTTON_RELEASE, physical(button), 0, x.root, 0, 0);
        }
      };
      turn(dy < 0 ? WHEEL.up : WHEEL.down, Math.abs(dy));
      turn(dx < 0 ? WHEEL.left : WHEEL.right, Math.abs(dx));
      backlog.noteClick();
      await x.sync();
    },
  };
}
