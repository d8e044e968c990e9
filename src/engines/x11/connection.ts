import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import x11, {
  type Callback,
  type Client,
  type Extensions,
  type Property,
  type XDisplay,
  type XEvent,
  type XScreen,
} from 'x11';
import { DaError, messageOf } from '../../base/errors.ts';
import type { StopWatching } from '../../desktop/engine.ts';
import { cookieFor } from './authority.ts';

const CONNECT_TIMEOUT_MS = 3000;
const MAX_PROPERTY_WORDS = 16_384;

/** The X server refused one request, as it does for a window that has just closed. */
export class RequestError extends Error {}

/** For `catch`: a refused request gives undefined, while a lost connection stays an error. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof RequestError) return undefined;
  throw error;
}

/** The x11 package goes through all open requests for each reply, so many at once would take quadratic time. */
export async function inBatches<T>(
  ids: readonly number[],
  size: number,
  ask: (id: number) => Promise<T>,
): Promise<T[]> {
  const answers: T[] = [];
  for (let at = 0; at < ids.length; at += size) answers.push(...(await Promise.all(ids.slice(at, at + size).map(ask))));
  return answers;
}

export function numbersIn(data: Buffer): number[] {
  return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
}

/** A server's abstract socket stays when /tmp is cleaned or private, but the x11 package never tries it. */
async function socketWithoutFile(display: string): Promise<Socket | undefined> {
  const { host, displayNum } = x11.parseDisplay(display);
  const path = `/tmp/.X11-unix/X${displayNum}`;
  if (host || existsSync(path)) return undefined;
  const socket = createConnection(`\0${path}`);
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/** One connection to an X server, with requests as promises that fail if the server goes away. */
export class Connection {
  readonly name: string;
  readonly display: XDisplay;
  readonly client: Client;
  readonly screen: XScreen;
  readonly root: number;
  /** When the server last answered, on the clock of `performance.now`. All earlier events had arrived by then. */
  lastAnswer = -Infinity;
  readonly #pending = new Set<(error: Error) => void>();
  readonly #atoms = new Map<string, Promise<number>>();
  #lost: DaError | undefined;

  static async open(name: string, authorityFile: string | undefined): Promise<Connection> {
    try {
      // Each write wakes the X server, so the questions of one turn of the event loop go out together.
      const bufferRequests = { flushOnReply: false };
      const auth = await cookieFor(name, authorityFile);
      const options = { display: name, auth, bufferRequests, stream: await socketWithoutFile(name) };
      const display = await new Promise<XDisplay>((resolve, reject) => {
        const timer = setTimeout(() => fail(new Error('it does not answer')), CONNECT_TIMEOUT_MS);
        const fail = (error: Error): void => {
          clearTimeout(timer);
          client.stream?.destroy();
          reject(error);
        };
        const client = x11.createClient(options, (error, opened) => {
          if (error) return fail(error);
          clearTimeout(timer);
          client.off('error', fail);
          resolve(opened);
        });
        client.on('error', fail);
        // Errors of requests without a reply arrive here; a dead socket shows as 'close'.
        client.on('error', () => undefined);
      });
      return new Connection(name, display);
    } catch (error) {
      throw new DaError(
        'NO_DISPLAY',
        `the X display ${name} cannot be opened (${messageOf(error).trim()})`,
        'Set DISPLAY (and XAUTHORITY) to a running desktop, or start the server with --headless.',
      );
    }
  }

  private constructor(name: string, display: XDisplay) {
    this.name = name;
    this.display = display;
    this.client = display.client;
    this.screen = display.screen[Number(this.client.screenNum)] ?? display.screen[0];
    this.root = this.screen.root;
    // The package shares one atom table among its connections, but atoms belong to one server.
    this.client.atoms = {};
    this.client.atom_names = {};
    this.client.setMaxListeners(0);
    this.client.stream?.once('close', () => this.close()).once('end', () => this.close());
  }

  get isAlive(): boolean {
    return this.#lost === undefined;
  }

  ask<T>(send: (callback: Callback<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#lost) throw this.#lost;
      this.#pending.add(reject);
      send((error, reply) => {
        this.#pending.delete(reject);
        this.lastAnswer = performance.now();
        if (error) reject(new RequestError(`The X server refused a request: ${error.message}`));
        else resolve(reply);
        return true;
      });
    });
  }

  /** Sends a request that the package lacks, and that has no reply. */
  sendRaw(major: number, minor: number, body: Buffer): void {
    this.#send(major, minor, body);
  }

  /** Sends a request that the package lacks, and gives its reply from the ninth byte on. */
  askRaw(major: number, minor: number, body: Buffer): Promise<Buffer> {
    return this.ask((callback) => this.#send(major, minor, body, [(reply) => reply, callback]));
  }

  /** As `askRaw`, for a reply whose second byte is all that it says. */
  async askStatus(major: number, body: Buffer): Promise<number> {
    const [status] = await this.ask<Buffer>((callback) =>
      this.#send(major, 0, body, [(_, second) => Buffer.of(second), callback]),
    );
    return status;
  }

  #send(major: number, minor: number, body: Buffer, onReply?: Client['replies'][number]): void {
    const header = Buffer.from([major, minor, 0, 0]);
    header.writeUInt16LE(1 + body.length / 4, 2);
    const sequence = ++this.client.seq_num;
    if (onReply) this.client.replies[sequence] = onReply;
    this.client.pack_stream.put(Buffer.concat([header, body]));
    this.client.pack_stream.submit(onReply !== undefined);
  }

  /** Sends what is waiting to be sent. */
  flush(): void {
    if (this.#lost) throw this.#lost;
    this.client.pack_stream.flush();
  }

  /** Resolves once the server has carried out every request so far. */
  async sync(): Promise<void> {
    await this.ask((callback) => this.client.GetInputFocus(callback));
  }

  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name] | undefined> {
    return this.ask<Extensions[Name]>((callback) => this.client.require(name, callback)).catch(unlessRefused);
  }

  atom(name: string): Promise<number> {
    const atom = this.#atoms.get(name) ?? this.ask<number>((callback) => this.client.InternAtom(false, name, callback));
    this.#atoms.set(name, atom);
    return atom;
  }

  async property(window: number, name: string): Promise<Property> {
    const atom = await this.atom(name);
    return this.ask((callback) => this.client.GetProperty(0, window, atom, 0, 0, MAX_PROPERTY_WORDS, callback));
  }

  /** A property that holds 32-bit values; empty if it is not set. */
  async numbers(window: number, name: string): Promise<number[]> {
    return numbersIn((await this.property(window, name)).data);
  }

  /** Whether a property that lists atoms has any of these. */
  async lists(window: number, name: string, ...members: string[]): Promise<boolean> {
    const [listed, atoms] = await Promise.all([
      this.numbers(window, name),
      Promise.all(members.map((member) => this.atom(member))),
    ]);
    return atoms.some((atom) => listed.includes(atom));
  }

  /** Which of these a property lists, where each atom's name is the property's name, an underscore and the flag. */
  async flags<Flag extends string>(window: number, name: string, flags: readonly Flag[]): Promise<Set<Flag>> {
    const [listed, atoms] = await Promise.all([
      this.numbers(window, name),
      Promise.all(flags.map((flag) => this.atom(`${name}_${flag}`))),
    ]);
    return new Set(flags.filter((_, index) => listed.includes(atoms[index])));
  }

  /** The same number for all windows and other resources that one connection has made. */
  clientOf(resource: number): number {
    return resource & ~this.display.resource_mask;
  }

  onEvent(listener: (event: XEvent) => void): StopWatching {
    this.client.on('event', listener);
    return () => this.client.off('event', listener);
  }

  /** Listens from this moment on. Undefined after `limitMs`; the loss of the connection counts as an event. */
  nextEvent(isAwaited: (event: XEvent) => boolean, limitMs: number): Promise<XEvent | undefined> {
    return new Promise((resolve) => {
      const end = (event?: XEvent): void => {
        clearTimeout(timer);
        stopListening();
        resolve(event);
      };
      const timer = setTimeout(end, limitMs).unref();
      const stopListening = this.onEvent((event) => (event.name === 'Closed' || isAwaited(event)) && end(event));
    });
  }

  close(): void {
    if (this.#lost) return;
    this.#lost = new DaError(
      'NO_DISPLAY',
      `the X display ${this.name} has gone away`,
      'Call again once it is back, or set DISPLAY to another.',
    );
    for (const reject of this.#pending) reject(this.#lost);
    this.#pending.clear();
    this.client.stream?.destroy();
    // Wakes every wait, which then meets the error.
    this.client.emit('event', { type: 0, name: 'Closed' });
  }
}
