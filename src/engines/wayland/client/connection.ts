import { closeSync } from 'node:fs';
import { DaError, messageOf } from '../../../base/errors.ts';
import { type Interface, PROTOCOLS } from './protocols.ts';
import { DescriptorSocket } from './socket.ts';
import { type ArgumentsOf, decode, encode, type Message, split, type Value } from './wire.ts';

const ANSWER_LIMIT_MS = 10_000;

type Requests<Name extends Interface> = (typeof PROTOCOLS)[Name]['requests'];
type Events<Name extends Interface> = (typeof PROTOCOLS)[Name]['events'];

/** A listener owns the descriptors that it is given. */
export type Listeners<Name extends Interface> = {
  readonly [Event in keyof Events<Name>]?: (...values: ArgumentsOf<Events<Name>[Event]>) => void;
};

/** An object in the compositor, with a method for each request. */
export type Remote<Name extends Interface> = { readonly id: number } & {
  readonly [Request in keyof Requests<Name>]: (...values: ArgumentsOf<Requests<Name>[Request]>) => void;
};

export interface Global {
  readonly name: number;
  readonly kind: string;
  readonly version: number;
}

interface Receiver {
  readonly events: readonly (readonly [name: string, signature: string])[];
  readonly listeners: Partial<Record<string, (...values: Value[]) => void>>;
}

/** A connection to a Wayland compositor. */
export class Connection {
  readonly path: string;
  readonly compositorPid: number;
  readonly #socket: DescriptorSocket;
  readonly #registry: Remote<'wl_registry'>;
  readonly #display: Remote<'wl_display'>;
  readonly #globals = new Map<number, Global>();
  readonly #receivers = new Map<number, Receiver>();
  readonly #freeIds: number[] = [];
  readonly #waiting = new Set<(error: DaError) => void>();
  readonly #receivedFds: number[] = [];
  #lastId = 0;
  #unread: Buffer = Buffer.alloc(0);
  #unsent: { bytes: Buffer; fds: number[] }[] = [];
  #fault = 'it closed the connection';

  static async open(path: string): Promise<Connection> {
    let socket: DescriptorSocket;
    try {
      socket = new DescriptorSocket(path);
    } catch (error) {
      throw new DaError(
        'NO_DISPLAY',
        `no Wayland compositor answers at ${path} (${messageOf(error)})`,
        "Check WAYLAND_DISPLAY and XDG_RUNTIME_DIR in the server's environment, or start it with --headless.",
      );
    }
    const connection = new Connection(path, socket);
    await connection.sync().catch((error) => {
      connection.close();
      throw error;
    });
    return connection;
  }

  private constructor(path: string, socket: DescriptorSocket) {
    this.path = path;
    this.compositorPid = socket.peerPid();
    this.#socket = socket
      .on('fds', (fds: number[]) => this.#receivedFds.push(...fds))
      .on('data', (bytes: Buffer) => this.#read(bytes))
      .on('error', () => undefined)
      .on('close', () => {
        for (const fail of this.#waiting) fail(this.#lost());
      });
    this.#display = this.create('wl_display', {
      error: (_object, _code, message) => {
        this.#fault = message;
        this.close();
      },
      delete_id: (id) => {
        this.#receivers.delete(id);
        this.#freeIds.push(id);
      },
    });
    this.#registry = this.create('wl_registry', {
      global: (name, kind, version) => this.#globals.set(name, { name, kind, version }),
      global_remove: (name) => this.#globals.delete(name),
    });
    this.#display.get_registry(this.#registry.id);
  }

  get isAlive(): boolean {
    return !this.#socket.destroyed;
  }

  globals(kind: Interface): Global[] {
    return [...this.#globals.values()].filter((global) => global.kind === kind);
  }

  offers(kind: Interface): boolean {
    return this.globals(kind).length > 0;
  }

  bind<Name extends Interface>(
    kind: Name,
    listeners: Listeners<Name> = {},
    global: Global | undefined = this.globals(kind).at(0),
  ): Remote<Name> {
    if (!global)
      throw new DaError('UNSUPPORTED', `the compositor does not offer ${kind}`, 'Start the server with --headless.');
    const remote = this.create(kind, listeners);
    this.#registry.bind(global.name, kind, Math.min(global.version, PROTOCOLS[kind].version), remote.id);
    return remote;
  }

  /** Our side of a new object. Without an id from the compositor, the very next request must pass its id on. */
  create<Name extends Interface>(
    kind: Name,
    listeners: Listeners<Name> = {},
    id: number = this.#freeIds.pop() ?? ++this.#lastId,
  ): Remote<Name> {
    const { requests, events } = PROTOCOLS[kind];
    this.#receivers.set(id, { events: Object.entries(events), listeners: listeners as Receiver['listeners'] });
    const methods = Object.entries<string>(requests).map(([name, signature], opcode) => [
      name,
      (...values: Value[]) => this.#send(encode(id, opcode, signature, values)),
    ]);
    return { id, ...Object.fromEntries(methods) };
  }

  /** Waits for what `ask` brings about, but not for a compositor that has gone or hangs. */
  answer<T>(ask: (resolve: (value: T) => void) => void): Promise<T> {
    if (!this.isAlive) return Promise.reject(this.#lost());
    return new Promise<T>((resolve, reject) => {
      const settle =
        <Outcome>(finish: (outcome: Outcome) => void) =>
        (outcome: Outcome): void => {
          clearTimeout(timer);
          this.#waiting.delete(fail);
          finish(outcome);
        };
      const fail = settle<DaError>(reject);
      const timer = setTimeout(
        () => fail(new DaError('TIMEOUT', 'the compositor does not answer', 'Check that the screen is on.')),
        ANSWER_LIMIT_MS,
      );
      this.#waiting.add(fail);
      ask(settle(resolve));
    });
  }

  /** Settles once the compositor has handled every request so far, and its events have arrived. */
  async sync(): Promise<void> {
    await this.answer((done) => this.#display.sync(this.create('wl_callback', { done }).id));
  }

  close(): void {
    this.#socket.destroy();
  }

  #lost(): DaError {
    return new DaError(
      'NO_DISPLAY',
      `the compositor has gone (${this.#fault})`,
      'Call again once the desktop is back.',
    );
  }

  #send(message: { bytes: Buffer; fds: number[] }): void {
    if (this.#unsent.push(message) > 1) return;
    queueMicrotask(() => {
      const messages = this.#unsent.splice(0);
      if (!this.isAlive) return;
      this.#socket.writeWithFds(
        Buffer.concat(messages.map(({ bytes }) => bytes)),
        messages.flatMap(({ fds }) => fds),
      );
    });
  }

  #read(bytes: Buffer): void {
    const { messages, rest } = split(Buffer.concat([this.#unread, bytes]));
    this.#unread = rest;
    for (const message of messages) this.#dispatch(message);
  }

  #dispatch({ object, opcode, body }: Message): void {
    const receiver = this.#receivers.get(object);
    const [name, signature] = receiver?.events[opcode] ?? ['', ''];
    const values = decode(signature, body, this.#receivedFds);
    const listener = receiver?.listeners[name];
    if (listener) listener(...values);
    else if (signature.includes('h')) closeSync(Number(values[signature.indexOf('h')]));
  }
}
