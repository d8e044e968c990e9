import { type Point, union } from '../../../base/geometry.ts';
import type { Pointer } from '../../../desktop/engine.ts';
import { Arrangement } from '../arrangement.ts';
import type { Compositor } from '../compositor.ts';
import { onDemand, timestamp } from '../device.ts';
import { AXES, BUTTON_CODES, lastPlace } from '../input.ts';

/** A position is a fraction of the whole layout, given here in these parts of a logical unit. */
const PRECISION = 256;
/** Chromium counts notches by this distance. */
const NOTCH = 10;
const WHEEL = 0;

/** `locate` gives the pointer's logical position, where the compositor tells it. */
export function virtualPointer(compositor: Compositor, locate: (() => Promise<Point>) | undefined): Pointer {
  const { wayland, seat, outputs } = compositor;
  let lastMove: Point | undefined;
  const device = onDemand(compositor, 'pointer', () => {
    const manager = wayland.bind('zwlr_virtual_pointer_manager_v1');
    const pointer = wayland.create('zwlr_virtual_pointer_v1');
    manager.create_virtual_pointer(seat.id, pointer.id);
    return pointer;
  });

  return {
    isHidden: !locate,
    async position() {
      if (!locate) return lastPlace(lastMove);
      const point = await locate();
      const arrangement = new Arrangement(await outputs.list());
      // The answer is in whole logical units, which can be coarser than the move.
      const moved = lastMove && arrangement.locate(lastMove);
      const isUnmoved = (['x', 'y'] as const).every(
        (axis) => moved && Math.abs(moved.output.logical[axis] + moved.offset[axis] - point[axis]) < 1,
      );
      return isUnmoved ? lastPlace(lastMove) : arrangement.pointToPixels(point);
    },
    async move(to) {
      const pointer = await device();
      const all = await outputs.list();
      const { output, offset } = new Arrangement(all).locate(to);
      const whole = union(all.map(({ logical }) => logical));
      const along = (axis: 'x' | 'y'): number =>
        Math.round((output.logical[axis] + offset[axis] - whole[axis]) * PRECISION);
      pointer.motion_absolute(timestamp(), along('x'), along('y'), whole.width * PRECISION, whole.height * PRECISION);
      pointer.frame();
      lastMove = to;
      await wayland.sync();
    },
    async press(button) {
      const pointer = await device();
      const set = (isDown: boolean): Promise<void> => {
        pointer.button(timestamp(), BUTTON_CODES[button], Number(isDown));
        pointer.frame();
        return wayland.sync();
      };
      await set(true);
      return () => set(false);
    },
    async scroll(dx, dy) {
      const pointer = await device();
      const turn = (axis: number, notches: number): void => {
        for (let notch = 0; notch < Math.abs(notches); notch++) {
          pointer.axis_discrete(timestamp(), axis, Math.sign(notches) * NOTCH, Math.sign(notches));
          pointer.axis_source(WHEEL);
          pointer.frame();
        }
      };
      turn(AXES.vertical, dy);
      turn(AXES.horizontal, dx);
      await wayland.sync();
    },
  };
}
