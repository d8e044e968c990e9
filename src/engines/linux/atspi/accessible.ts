import { type ChildProcess, spawn } from 'node:child_process';
import dbus, { type MessageBus } from 'dbus-native';
import type { Point, Rect } from '../../../base/geometry.ts';
import { type Address, methodCall } from '../dbus-message.ts';

export const ROOT_PATH = '/org/a11y/atspi/accessible/root';
const NULL_PATH = '/org/a11y/atspi/null';
const ON_SCREEN = 0;
const IN_WINDOW = 1;

const rectOf = ([x, y, width, height]: number[] = [0, 0, 0, 0]): Rect => ({ x, y, width, height });

/** One D-Bus connection. Its calls have no time limits of their own, as a timer for each would slow a walk. */
export class Line {
  readonly #bus: MessageBus;
  #isOpen = true;

  constructor(busAddress: string, isDirect = false) {
    this.#bus = dbus.createClient({ busAddress, direct: isDirect, timeout: 0, plainValues: true });
    this.#bus.connection.on('error', () => this.close()).on('close', () => this.close());
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  ask<T>(address: Address, method: string, signature?: string, ...body: unknown[]): Promise<T> {
    return new Promise((resolve, reject) =>
      this.#bus.invoke(methodCall(address, method, signature, body), (error, ...reply) =>
        error ? reject(error) : resolve((reply.length > 1 ? reply : reply[0]) as T),
      ),
    );
  }

  /** Leaves the connection to a process that keeps it open until it is killed or the other side ends. */
  handOver(): ChildProcess | undefined {
    if (!this.#isOpen) return undefined;
    const { stream } = this.#bus.connection;
    const env = { PATH: process.env.PATH };
    const keeper = spawn('cat', { stdio: [stream, 'ignore', 'ignore'], detached: true, cwd: '/', env });
    keeper.on('error', () => undefined).unref();
    if (keeper.pid === undefined) return undefined;
    this.close();
    return keeper;
  }

  close(): void {
    this.#isOpen = false;
    this.#bus.connection.stream.destroy();
  }
}

/** How the objects of one program are reached. */
export interface Route {
  lineTo(busName: string): Line;
  /** GTK 4 knows no place on the screen. */
  readonly isWindowRelative: boolean;
  /** In lower case, such as `gtk`, `qt`, `chromium` or `gecko`. */
  readonly toolkit: string;
}

export const isBrowser = ({ toolkit }: Route): boolean => toolkit === 'chromium' || toolkit === 'gecko';

/** An object in a program's tree. One that has gone, or lacks an interface, answers with undefined or nothing. */
export class Accessible {
  readonly route: Route;
  readonly address: Address;

  constructor(route: Route, address: Address) {
    this.route = route;
    this.address = address;
  }

  get key(): string {
    return `${this.address[0]} ${this.address[1]}`;
  }

  ask<T>(method: string, signature?: string, ...body: unknown[]): Promise<T | undefined> {
    return this.#send(`org.a11y.atspi.${method}`, signature, ...body);
  }

  property<T>(name: string): Promise<T | undefined> {
    const [owner, property] = name.split('.');
    return this.#send('org.freedesktop.DBus.Properties.Get', 'ss', `org.a11y.atspi.${owner}`, property);
  }

  setNumber(value: number): Promise<unknown> {
    return this.#send('org.freedesktop.DBus.Properties.Set', 'ssv', 'org.a11y.atspi.Value', 'CurrentValue', [
      'd',
      value,
    ]);
  }

  /** The object that a call answers with. */
  async related(answer: Promise<Address | undefined>): Promise<Accessible | undefined> {
    const address = await answer;
    return address && address[1] !== NULL_PATH ? new Accessible(this.route, address) : undefined;
  }

  async children(): Promise<Accessible[]> {
    const addresses = (await this.ask<Address[]>('Accessible.GetChildren')) ?? [];
    return addresses.flatMap((address) => (address[1] === NULL_PATH ? [] : new Accessible(this.route, address)));
  }

  parent(): Promise<Accessible | undefined> {
    return this.related(this.property('Accessible.Parent'));
  }

  async name(): Promise<string> {
    return (await this.property<string>('Accessible.Name')) ?? '';
  }

  async extents(): Promise<Rect> {
    return rectOf(await this.ask('Component.GetExtents', 'u', this.#space));
  }

  async characterExtents(offset: number): Promise<Rect> {
    return rectOf(await this.ask('Text.GetCharacterExtents', 'iu', offset, this.#space));
  }

  async rangeExtents(start: number, end: number): Promise<Rect> {
    return rectOf(await this.ask('Text.GetRangeExtents', 'iiu', start, end, this.#space));
  }

  async attributes(): Promise<Readonly<Record<string, string | undefined>>> {
    return (await this.ask('Accessible.GetAttributes')) ?? {};
  }

  childAt({ x, y }: Point): Promise<Accessible | undefined> {
    return this.related(this.ask('Component.GetAccessibleAtPoint', 'iiu', Math.floor(x), Math.floor(y), this.#space));
  }

  /** Scrolls whatever holds it so that its corner is at the point. */
  async scrollToPoint({ x, y }: Point): Promise<boolean> {
    return (await this.ask('Component.ScrollToPoint', 'uii', this.#space, Math.round(x), Math.round(y))) === true;
  }

  cellAt(row: number, column: number): Promise<Accessible | undefined> {
    return this.related(this.ask('Table.GetAccessibleAt', 'ii', row, column));
  }

  async text(maxLength: number): Promise<string | undefined> {
    // LibreOffice gives nothing for a range that runs past the end, so the length is asked first.
    const count = await this.property<number>('Text.CharacterCount');
    if (!count) return count === 0 ? '' : undefined;
    return this.ask('Text.GetText', 'ii', 0, Math.min(count, maxLength));
  }

  get #space(): number {
    return this.route.isWindowRelative ? IN_WINDOW : ON_SCREEN;
  }

  #send<T>(method: string, signature?: string, ...body: unknown[]): Promise<T | undefined> {
    return this.route
      .lineTo(this.address[0])
      .ask<T>(this.address, method, signature, ...body)
      .catch(() => undefined);
  }
}
