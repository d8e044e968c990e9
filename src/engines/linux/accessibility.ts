import { DaError, messageOf } from '../../base/errors.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';

const ANSWER_LIMIT_MS = 5000;

async function askOnce<T>(busAddress: string, destination: string, path: string, method: string): Promise<T> {
  const { default: dbus } = await import('dbus-native');
  const bus = dbus.createClient({ busAddress, timeout: ANSWER_LIMIT_MS });
  const failed = new Promise<never>((_, reject) => bus.connection.on('error', reject));
  const message = { destination, path, interface: method.replace(/\.\w+$/, ''), member: method.split('.').at(-1) };
  return Promise.race([bus.invoke<T>(message), failed]).finally(() => bus.connection.end());
}

export function linuxAccessibility({ DBUS_SESSION_BUS_ADDRESS: session }: NodeJS.ProcessEnv): Accessibility {
  return {
    async describe() {
      try {
        if (!session) throw new Error('there is no session bus');
        const address = await askOnce<string>(session, 'org.a11y.Bus', '/org/a11y/bus', 'org.a11y.Bus.GetAddress');
        const programs = await askOnce<unknown[]>(
          address,
          'org.a11y.atspi.Registry',
          '/org/a11y/atspi/accessible/root',
          'org.a11y.atspi.Accessible.GetChildren',
        );
        return `AT-SPI lists ${programs.length} programs`;
      } catch (error) {
        throw new DaError(
          'UNSUPPORTED',
          `AT-SPI does not answer (${messageOf(error)})`,
          'Install at-spi2-core, and log in again.',
        );
      }
    },
  };
}
