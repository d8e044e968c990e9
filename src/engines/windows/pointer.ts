import { setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button, Pointer } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Win } from './constants.ts';
import { type Input, mouseEvent } from './input.ts';
import { packedPoint, Struct } from './structs.ts';
import type { Win32 } from './win32.ts';

const EVENTS: Record<Button, readonly [down: number, up: number, data?: number]> = {
  left: [Win.MOUSEEVENTF_LEFTDOWN, Win.MOUSEEVENTF_LEFTUP],
  right: [Win.MOUSEEVENTF_RIGHTDOWN, Win.MOUSEEVENTF_RIGHTUP],
  middle: [Win.MOUSEEVENTF_MIDDLEDOWN, Win.MOUSEEVENTF_MIDDLEUP],
  back: [Win.MOUSEEVENTF_XDOWN, Win.MOUSEEVENTF_XUP, Win.XBUTTON1],
  forward: [Win.MOUSEEVENTF_XDOWN, Win.MOUSEEVENTF_XUP, Win.XBUTTON2],
};
const ARRIVAL_MS = 100;
const SWAPPED: Partial<Record<Button, Button>> = { left: 'right', right: 'left' };
const ABSOLUTE_MOVE = Win.MOUSEEVENTF_MOVE | Win.MOUSEEVENTF_ABSOLUTE | Win.MOUSEEVENTF_VIRTUALDESK;

/** Windows spreads 65,536 steps over the virtual screen and rounds down, so this aims at the middle of the pixel. */
export const toSteps = (pixel: number, origin: number, length: number): number =>
  Math.floor(((pixel - origin + 0.5) * 65_536) / length);

export function createPointer(api: Win32, access: Access, input: Input): Pointer {
  function position(): Point {
    const point = new Struct('POINT');
    if (!api.GetCursorPos(point.bytes)) access.checkDesktop();
    return { x: point.int('x'), y: point.int('y') };
  }

  function checkTarget(): void {
    access.checkInput(api.WindowFromPoint(packedPoint(position())));
  }

  return {
    position: async () => position(),
    async move(to) {
      const metric = api.GetSystemMetrics;
      const dx = toSteps(to.x, metric(Win.SM_XVIRTUALSCREEN), metric(Win.SM_CXVIRTUALSCREEN));
      const dy = toSteps(to.y, metric(Win.SM_YVIRTUALSCREEN), metric(Win.SM_CYVIRTUALSCREEN));
      const hasArrived = (): boolean =>
        Object.entries(position()).every(([axis, value]) => value === to[axis as keyof Point]);
      access.checkDesktop();
      input.send([mouseEvent(ABSOLUTE_MOVE, 0, dx, dy)]);
      // Between monitors of different scales, an absolute move can end a few pixels off.
      // Under Wine, late echoes of earlier moves can also pull it back.
      for (const end = performance.now() + ARRIVAL_MS; performance.now() < end; await sleep(2))
        if (hasArrived() || (api.SetCursorPos(to.x, to.y) && hasArrived())) return;
      if (hasArrived()) return;
      access.checkInput(api.GetForegroundWindow());
      throw new DaError(
        'PERMISSION_DENIED',
        'the pointer did not follow, as another program or a person holds it',
        'Leave the program that confines it, and try again.',
      );
    },
    async press(button) {
      checkTarget();
      // The events name physical buttons, whose meanings a left-handed user has swapped.
      const [down, up, data] = EVENTS[(api.GetSystemMetrics(Win.SM_SWAPBUTTON) && SWAPPED[button]) || button];
      input.sendAlone([mouseEvent(down, data)]);
      return async () => input.send([mouseEvent(up, data)]);
    },
    async scroll(dx, dy) {
      checkTarget();
      const turn = (flag: number, notches: number): Buffer[] =>
        Array(Math.abs(notches)).fill(mouseEvent(flag, Math.sign(notches) * Win.WHEEL_DELTA));
      input.sendAlone([...turn(Win.MOUSEEVENTF_WHEEL, -dy), ...turn(Win.MOUSEEVENTF_HWHEEL, dx)]);
    },
  };
}
