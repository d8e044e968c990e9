import type { Engine } from '../../desktop/engine.ts';
import { linuxAccessibility } from '../linux/accessibility.ts';
import { InputMethods } from '../linux/input-method.ts';
import { linuxPrograms } from '../linux/programs.ts';
import { Children } from '../posix/children.ts';
import { Connection } from './client/connection.ts';
import { Seat } from './client/seat.ts';
import type { Compositor, Driver } from './compositor.ts';
import { Outputs } from './outputs.ts';

async function chooseDriver(compositor: Compositor): Promise<Driver> {
  if (compositor.wayland.offers('zwlr_screencopy_manager_v1'))
    return (await import('./wlroots/driver.ts')).driveWlroots(compositor);
  return (await import('./portal/driver.ts')).drivePortal(compositor);
}

/** Connects to the compositor at a socket. Launched programs get the environment. */
export async function connectWayland(socketPath: string, environment: NodeJS.ProcessEnv): Promise<Engine> {
  const wayland = await Connection.open(socketPath);
  const accessibility = linuxAccessibility(environment);
  const inputMethods = new InputMethods(environment);
  try {
    const compositor = {
      wayland,
      seat: new Seat(wayland),
      outputs: new Outputs(wayland),
      accessibility,
      inputMethods,
      environment,
    };
    await wayland.sync();
    const driver = await chooseDriver(compositor);
    const children = new Children();
    return {
      ...driver,
      accessibility,
      id: `wayland ${socketPath}`,
      programs: linuxPrograms(environment, children),
      isAlive: () => wayland.isAlive,
      async close() {
        children.close();
        inputMethods.close();
        await accessibility.close();
        return driver.close().finally(() => wayland.close());
      },
    };
  } catch (error) {
    wayland.close();
    throw error;
  }
}
