import { DaError } from '../../base/errors.ts';
import { withoutSecrets } from '../../base/secrets.ts';
import type { ConnectEngine, Engine } from '../../desktop/engine.ts';
import { optionalPackage } from '../optional-package.ts';
import { robotKeyboard } from './keyboard.ts';
import { robotPointer } from './pointer.ts';
import { Robot } from './robot.ts';
import type { Checks } from './x11-checks.ts';

/** On Windows and macOS, robotjs sends text as UTF-16 units, and truncates a character that needs two. */
const CHECKS_WITHOUT_X11: Checks = {
  holdsModifiers: true,
  types: async (text) => !/[\u{10000}-\u{10FFFF}]/u.test(text),
  clicks: async () => true,
  close: () => undefined,
};

/** The system's own engine, with its input through robotjs. */
export async function connectRobot(connectSystem: ConnectEngine): Promise<Engine> {
  const packageFile = optionalPackage('robotjs', 'robotjs');
  const system = await connectSystem();
  const parts: { close(): unknown }[] = [system];
  const close = async (): Promise<void> => {
    for (const part of parts.toReversed()) await part.close();
  };
  try {
    const { pointer, keyboard, screen, programs } = system;
    const isX11 = system.id.startsWith('x11');
    if (!pointer || !keyboard || (process.platform === 'linux' && !isX11))
      throw new DaError('UNSUPPORTED', 'robotjs cannot reach this desktop', 'On Wayland, use the system engine.');
    system.checkPermissions?.();
    const environment = withoutSecrets(programs?.environment ?? process.env);
    const checks = isX11 ? await (await import('./x11-checks.ts')).x11Checks(environment) : CHECKS_WITHOUT_X11;
    const robot = new Robot(packageFile, environment);
    parts.push(checks, robot);
    await robot.call('getScreenSize');
    return {
      ...system,
      pointer: robotPointer(robot, checks, pointer, screen),
      keyboard: robotKeyboard(robot, checks, keyboard),
      isAlive: () => system.isAlive() && robot.isAlive,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
