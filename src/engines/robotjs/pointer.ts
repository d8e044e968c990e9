import type { Button, Pointer, Screen } from '../../desktop/engine.ts';
import { click } from '../../desktop/input/gestures.ts';
import type { Robot } from './robot.ts';
import type { Checks } from './x11-checks.ts';

/** robotjs passes its numbers on: notches on X11, 120ths of one on Windows, and pixels on macOS. */
const UNITS_PER_NOTCH = { win32: 120, darwin: 40 }[process.platform as string] ?? 1;

/** `system` does what robotjs cannot, or would do wrongly. */
export function robotPointer(robot: Robot, checks: Checks, system: Pointer, screen: Screen): Pointer {
  let held: Button | undefined;
  const presses = async (button: Button): Promise<boolean> =>
    button !== 'back' && button !== 'forward' && (await checks.clicks());

  /** Off X11, robotjs counts in the points of the primary display. */
  async function unitsPerPixel(): Promise<number> {
    if (process.platform === 'linux') return 1;
    const primary = (await screen.displays()).find((display) => display.primary);
    return primary ? (await robot.call('getScreenSize')).width / primary.area.width : 1;
  }

  const press: Pointer['press'] = async (button) => {
    if (!(await presses(button))) return system.press(button);
    await robot.call('mouseToggle', 'down', button);
    held = button;
    return async () => {
      held = undefined;
      await robot.call('mouseToggle', 'up', button);
    };
  };
  const pointer: Pointer = {
    position: () => system.position(),
    async move(to) {
      const units = await unitsPerPixel();
      const x = Math.round(to.x * units);
      const y = Math.round(to.y * units);
      await (held ? robot.call('dragMouse', x, y, held) : robot.call('moveMouse', x, y));
      // Between displays of different scales it misses.
      const reached = await system.position();
      if (reached.x !== to.x || reached.y !== to.y) await system.move(to);
    },
    press,
    async scroll(dx, dy) {
      if (await checks.clicks()) await robot.call('scrollMouse', -dx * UNITS_PER_NOTCH, -dy * UNITS_PER_NOTCH);
      else await system.scroll(dx, dy);
    },
  };
  // On macOS each press must say which of a series it is, and robotjs cannot.
  const series: Pointer['click'] = (button, count) => click(count > 1 ? system : pointer, button, count);
  return process.platform === 'darwin' ? { ...pointer, click: series } : pointer;
}
