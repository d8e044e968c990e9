import type { ChildProcess } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { within } from '../../../base/async.ts';
import type { Address } from '../dbus-message.ts';
import { Accessible, isBrowser, Line, ROOT_PATH, type Route } from './accessible.ts';
import { AccessibilitySwitch, LAUNCHER } from './switch.ts';

const REGISTRY: Address = ['org.a11y.atspi.Registry', ROOT_PATH];
const BUS_DAEMON: Address = ['org.freedesktop.DBus', '/org/freedesktop/DBus'];
const DIRECT_LINE_MS = 250;
const DIALOG_LOOKS = { count: 10, intervalMs: 150 };

/** An action that may still be running. */
interface Pending {
  readonly windowsBefore: readonly string[];
  /** The process that has taken over its line. */
  keeper?: ChildProcess;
}

const hasNew = (now: readonly string[], before: readonly string[]): boolean => now.some((key) => !before.includes(key));

/** A program on the accessibility bus. */
export class Program implements Route {
  readonly root: Accessible;
  isWindowRelative = false;
  toolkit = '';
  readonly #bus: Line;
  readonly #actionLines = new Set<Line>();
  readonly #maybeBlocked = new Map<Line, Pending>();
  #directAddress = '';
  #spare: Line | undefined;
  #direct: Line | undefined;
  #greeting: Promise<true> | undefined;
  #ping: { readonly sentAt: number; readonly answer: Promise<true> } | undefined;

  constructor(bus: Line, address: Address) {
    this.#bus = bus;
    this.root = new Accessible(this, address);
  }

  lineTo(busName: string): Line {
    return busName === this.root.address[0] && this.#direct?.isOpen ? this.#direct : this.#bus;
  }

  /** Whether it responds. Only one such question is open at a time, so a program that hangs costs the wait only once. */
  async answers(withinMs: number): Promise<boolean> {
    this.#greeting ??= this.#greet();
    this.#ping ??= {
      sentAt: performance.now(),
      answer: this.#greeting
        .then(() => this.root.name())
        .then(() => {
          this.#ping = undefined;
          return true as const;
        }),
    };
    const { sentAt, answer } = this.#ping;
    return (await within(Math.max(5, sentAt + withinMs - performance.now()), answer)) ?? false;
  }

  /**
   * GTK runs an action inside its handling of the request, so one that opens a modal dialog blocks that line until the
   * dialog closes. Each action therefore has a line to itself, which is used again once it has proved to be free.
   */
  async onOwnLine(target: Accessible, act: (target: Accessible) => Promise<boolean>): Promise<boolean> {
    if (this.lineTo(target.address[0]) === this.#bus) return act(target);
    const line = this.#spare?.isOpen ? this.#spare : new Line(this.#directAddress, true);
    this.#spare = undefined;
    this.#actionLines.add(line);
    const windowsBefore = this.#windowKeys();
    try {
      const acting = act(new Accessible(this.#routeOver(line), target.address));
      for (let look = 0; look < DIALOG_LOOKS.count; look++) {
        if ((await within(DIALOG_LOOKS.intervalMs, acting)) !== undefined) break;
        // The answer would come only after the dialog has closed.
        if (hasNew(await this.#windowKeys(), await windowsBefore)) return true;
      }
      return await acting;
    } finally {
      void windowsBefore.then((keys) => {
        this.#maybeBlocked.set(line, { windowsBefore: keys });
        return this.#releaseUnblocked();
      });
    }
  }

  close(): void {
    for (const line of [this.#direct, ...this.#actionLines]) line?.close();
  }

  #routeOver(line: Line): Route {
    return { lineTo: () => line, isWindowRelative: this.isWindowRelative, toolkit: this.toolkit };
  }

  async #windowKeys(): Promise<string[]> {
    return (await this.root.children()).map(({ key }) => key);
  }

  /**
   * If a blocked line gets a message or is closed, the program deadlocks at its next key. So while a new window is open,
   * nothing is sent on the line, and a process that outlives the server holds it.
   */
  async #releaseUnblocked(): Promise<void> {
    const lines = [...this.#maybeBlocked];
    const open = await this.#windowKeys();
    for (const [line, pending] of lines) {
      if (this.#maybeBlocked.get(line) !== pending) continue;
      if (hasNew(open, pending.windowsBefore)) {
        if (!isBrowser(this)) pending.keeper ??= line.handOver();
        continue;
      }
      this.#maybeBlocked.delete(line);
      pending.keeper?.kill();
      const probe = line.isOpen && new Accessible(this.#routeOver(line), this.root.address).ask('Accessible.GetRole');
      void Promise.resolve(probe).then(() => this.#release(line));
    }
  }

  #release(line: Line): void {
    if (line.isOpen && !this.#spare) {
      this.#spare = line;
      return;
    }
    line.close();
    this.#actionLines.delete(line);
  }

  async #greet(): Promise<true> {
    const [toolkit = '', version = '', address = ''] = await Promise.all([
      this.root.property<string>('Application.ToolkitName'),
      this.root.property<string>('Application.Version'),
      this.root.ask<string>('Application.GetApplicationBusAddress'),
    ]);
    this.toolkit = toolkit.toLowerCase();
    this.isWindowRelative = this.toolkit === 'gtk' && Number.parseInt(version, 10) >= 4;
    if (!address.startsWith('unix:')) return true;
    // Without the bus daemon in between, a walk takes half the time. A sandbox hides the socket.
    const direct = new Line(address, true);
    const probe = direct.ask(this.root.address, 'org.a11y.atspi.Accessible.GetRole').catch(() => undefined);
    if ((await within(DIRECT_LINE_MS, probe)) === undefined && !direct.isOpen) return true;
    this.#direct = direct;
    this.#directAddress = address;
    return true;
  }
}

interface Entry {
  readonly program: Program;
  readonly pid: number | undefined;
  /** A Flatpak is on the bus through a proxy, under that one's pid. */
  readonly isProxied: boolean;
}

/** The programs that offer a tree. It connects on first use, and again after the bus has gone. */
export class Registry {
  readonly #environment: NodeJS.ProcessEnv;
  readonly #entries = new Map<string, Promise<Entry>>();
  readonly #switch: AccessibilitySwitch;
  #bus: Promise<Line> | undefined;

  constructor(environment: NodeJS.ProcessEnv) {
    this.#environment = environment;
    this.#switch = new AccessibilitySwitch(environment.DBUS_SESSION_BUS_ADDRESS);
  }

  async all(): Promise<Entry[]> {
    const bus = await this.#connected();
    const addresses = await bus.ask<Address[]>(REGISTRY, 'org.a11y.atspi.Accessible.GetChildren');
    for (const name of this.#entries.keys()) if (!addresses.some(([listed]) => listed === name)) this.#forget(name);
    return Promise.all(
      addresses.map((address) => {
        const entry = this.#entries.get(address[0]) ?? entryFor(bus, address);
        this.#entries.set(address[0], entry);
        return entry;
      }),
    );
  }

  /** Those that may own a window of this process. */
  async programsOf(pid: number | undefined): Promise<Program[]> {
    const entries = await this.all();
    const own = entries.filter((entry) => entry.pid === pid);
    return (own.length > 0 ? own : entries.filter(({ isProxied }) => isProxied)).map(({ program }) => program);
  }

  /** Whether accessibility was off until a moment ago, so that programs may still be joining the bus. */
  get isJustEnabled(): boolean {
    return this.#switch.isJustOn;
  }

  async close(): Promise<void> {
    this.#disconnect();
    await this.#switch.restore();
  }

  #disconnect(): void {
    for (const name of this.#entries.keys()) this.#forget(name);
    this.#bus?.then((bus) => bus.close()).catch(() => undefined);
    this.#bus = undefined;
  }

  #forget(name: string): void {
    void this.#entries.get(name)?.then(({ program }) => program.close());
    this.#entries.delete(name);
  }

  async #connected(): Promise<Line> {
    const known = this.#bus;
    const bus = await known?.catch(() => undefined);
    if (bus?.isOpen) return bus;
    if (this.#bus === known) this.#disconnect();
    this.#bus ??= this.#busAddress().then((address) => new Line(address));
    return this.#bus;
  }

  async #busAddress(): Promise<string> {
    const { AT_SPI_BUS_ADDRESS: given, DBUS_SESSION_BUS_ADDRESS: sessionAddress } = this.#environment;
    await this.#switch.turnOn();
    if (given) return given;
    if (!sessionAddress) throw new Error('there is no session bus');
    const session = new Line(sessionAddress);
    return session.ask<string>(LAUNCHER, 'org.a11y.Bus.GetAddress').finally(() => session.close());
  }
}

async function entryFor(bus: Line, address: Address): Promise<Entry> {
  const pid = await bus
    .ask<number>(BUS_DAEMON, 'org.freedesktop.DBus.GetConnectionUnixProcessID', 's', address[0])
    .catch(() => undefined);
  const command = await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => '');
  return { program: new Program(bus, address), pid, isProxied: command.startsWith('xdg-dbus-proxy') };
}
