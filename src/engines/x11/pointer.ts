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
  const askMapping = (): Promise<number[]> => x.ask((callback) => x.client.GetPointerMapping(callback));
  /** Known for the rest of the tick in which a move ends, which saves a click one round trip. */
  let freshMapping: number[] | undefined;

  /** Finds the physical button for a meaning, which differs for left-handed users and reversed scrolling. */
  async function physicalButtons(): Promise<(logical: number) => number> {
    const mapping = freshMapping ?? (await askMapping());
    return (logical) => mapping.indexOf(logical) + 1 || logical;
  }

  return {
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
      // Any answer shows that the move is done.
      freshMapping = await askMapping();
      setImmediate(() => {
        freshMapping = undefined;
      });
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
