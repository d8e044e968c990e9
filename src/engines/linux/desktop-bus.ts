import type { MessageBus } from 'dbus-native';
import { type Address, methodCall } from './dbus-message.ts';

const ANSWER_LIMIT_MS = 5000;
const NO_AUTO_START = 2;
const BUS_DAEMON: Address = ['org.freedesktop.DBus', '/org/freedesktop/DBus'];

/** A connection to the session bus or to IBus's own, for talking to the desktop's services. */
export class DesktopBus {
  readonly raw: MessageBus;

  /** Undefined if there is no such bus. The D-Bus package loads only when there is one. */
  static async open(busAddress: string | undefined): Promise<DesktopBus | undefined> {
    if (!busAddress?.startsWith('unix:')) return undefined;
    const { default: dbus } = await import('dbus-native');
    let bus: DesktopBus | undefined;
    try {
      bus = new DesktopBus(dbus.createClient({ busAddress, timeout: ANSWER_LIMIT_MS, plainValues: true }));
      await bus.isRunning(BUS_DAEMON[0]);
      return bus;
    } catch {
      bus?.close();
      return undefined;
    }
  }

  private constructor(raw: MessageBus) {
    this.raw = raw;
    raw.connection.on('error', () => this.close());
  }

  get isOpen(): boolean {
    return !this.raw.connection.stream.destroyed;
  }

  /** `method` has its interface in front. A service that is not running is started only by `start`. */
  async call<Answer>(target: Address, method: string, signature?: string, ...body: unknown[]): Promise<Answer> {
    return this.raw.invoke<Answer>({ ...methodCall(target, method, signature, body), flags: NO_AUTO_START });
  }

  property<Value>(target: Address, owner: string, name: string): Promise<Value> {
    return this.call(target, 'org.freedesktop.DBus.Properties.Get', 'ss', owner, name);
  }

  isRunning(name: string): Promise<boolean> {
    return this.call(BUS_DAEMON, 'org.freedesktop.DBus.NameHasOwner', 's', name);
  }

  async start(name: string): Promise<void> {
    if (!(await this.isRunning(name)))
      await this.call(BUS_DAEMON, 'org.freedesktop.DBus.StartServiceByName', 'su', name, 0);
  }

  /** Undefined if no program has that name. */
  pidOf(name: string): Promise<number | undefined> {
    return this.call<number>(BUS_DAEMON, 'org.freedesktop.DBus.GetConnectionUnixProcessID', 's', name).catch(
      () => undefined,
    );
  }

  close(): void {
    this.raw.connection.stream.destroy();
  }
}

export function sessionBusAddress({
  DBUS_SESSION_BUS_ADDRESS,
  XDG_RUNTIME_DIR,
}: NodeJS.ProcessEnv): string | undefined {
  return DBUS_SESSION_BUS_ADDRESS || (XDG_RUNTIME_DIR && `unix:path=${XDG_RUNTIME_DIR}/bus`);
}
