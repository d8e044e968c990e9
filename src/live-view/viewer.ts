import type { WebSocket } from 'ws';
import type { Services } from '../tools/tool.ts';
import type { CallLog } from './call-log.ts';
import type { ServerMessage, ViewState } from './protocol.ts';
import { ScreenStream } from './screen-stream.ts';

/** Calls are sent in bundles, so that a quick agent does not pay for a message at each step. */
const MIN_CALLS_DELAY_MS = 30;
const CALLS_INTERVAL_MS = 300;
const HEARTBEAT_MS = 15_000;
/** A page that has left this much unread is gone or stuck. It reconnects if it can. */
const MAX_UNSENT_BYTES = 32 * 2 ** 20;

/** One open page. */
export class Viewer {
  readonly mayControl: boolean;
  hasControl = false;
  readonly #socket: WebSocket;
  readonly #closed = new AbortController();
  #drawn = Promise.withResolvers<void>();
  #lastState = '';

  constructor(socket: WebSocket, mayControl: boolean) {
    this.#socket = socket;
    this.mayControl = mayControl;
    let isAlive = true;
    socket.on('pong', () => {
      isAlive = true;
    });
    const heartbeat = setInterval(() => {
      if (isAlive) socket.ping();
      else this.close();
      isAlive = false;
    }, HEARTBEAT_MS);
    socket.once('close', () => this.#closed.abort());
    this.#closed.signal.addEventListener('abort', () => clearInterval(heartbeat));
  }

  /** Shows the screen and the calls until the page closes. */
  async show({ desktop, secrets }: Services, calls: CallLog): Promise<void> {
    const changed = new Set<number>();
    let timer: NodeJS.Timeout | undefined;
    let nextSend = 0;
    const sendCalls = (): void => {
      nextSend = performance.now() + CALLS_INTERVAL_MS;
      this.send({ type: 'calls', calls: calls.views(changed) });
      changed.clear();
      timer = undefined;
    };
    const onChange = (id: number): void => {
      changed.add(id);
      timer ??= setTimeout(sendCalls, Math.max(MIN_CALLS_DELAY_MS, nextSend - performance.now()));
    };
    this.send({ type: 'calls', calls: calls.views(calls.ids) });
    calls.on('change', onChange);
    // Whoever may control the desktop can run programs as the user, so covering secrets would only hinder them.
    await new ScreenStream(desktop, this, this.mayControl ? undefined : secrets).run(this.#closed.signal);
    calls.off('change', onChange);
    clearTimeout(timer);
  }

  send(message: ServerMessage | Buffer): void {
    if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) this.close();
    else this.#socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
  }

  /** Sends nothing if the page has this state already. */
  sendState(state: ViewState): void {
    this.hasControl = state.holder === 'you';
    const text = JSON.stringify(state);
    if (text !== this.#lastState) this.send({ type: 'state', state });
    this.#lastState = text;
  }

  shown(): Promise<void> {
    return this.#drawn.promise;
  }

  confirmShown(): void {
    this.#drawn.resolve();
    this.#drawn = Promise.withResolvers();
  }

  close(): void {
    this.#closed.abort();
    this.#socket.terminate();
  }
}
