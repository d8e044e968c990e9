import * as z from 'zod';
import { Serial } from '../../base/async.ts';
import { DaError, hasCode } from '../../base/errors.ts';
import { sessionId } from '../../base/settings/engines.ts';
import type { WebviewSession } from '../../desktop/webview.ts';
import { deleteOnExit } from './delete-on-exit.ts';
import { DriverError, type Method, send } from './wire.ts';

/** Starting an app takes longer than any command. */
const MIN_START_TIMEOUT_MS = 60_000;
const DELETE_MS = 5000;

export type Capabilities = Readonly<Record<string, unknown>>;

const at = (driver: string, path: string): URL => new URL(`${driver.replace(/\/$/, '')}${path}`);

export const isListening = (driver: string): Promise<boolean> =>
  send('GET', at(driver, '/status'), undefined, DELETE_MS).then(
    () => true,
    () => false,
  );

export const sessionEnded = (): DaError =>
  new DaError('NO_DISPLAY', 'no app is connected', 'Start one with da_tauri_launch, or use da_tauri_attach.');

export class Session {
  readonly facts: WebviewSession;
  /** A browser may be sent to other addresses; an app may not. */
  readonly isBrowser: boolean;
  readonly #limitMs: number;
  readonly #commands = new Serial();
  readonly #cancelDeleteOnExit: (() => void) | undefined;
  #isOpen = true;

  static async create(driver: string, capabilities: Capabilities, limitMs: number): Promise<Session> {
    // tauri-driver looks for its options in alwaysMatch alone.
    const body = { capabilities: { alwaysMatch: capabilities } };
    const reply = await send('POST', at(driver, '/session'), body, Math.max(limitMs, MIN_START_TIMEOUT_MS));
    const made = z.object({ sessionId }).safeParse(reply);
    if (!made.success) throw new DriverError('session not created', 'there is no session id in its reply');
    const origin = Object.keys(capabilities).length > 0 ? 'launched' : 'attached';
    const isBrowser = origin === 'launched' && !('tauri:options' in capabilities);
    return new Session({ origin, driver, sessionId: made.data.sessionId }, isBrowser, limitMs);
  }

  static async borrow(driver: string, id: string, limitMs: number): Promise<Session> {
    const session = new Session({ origin: 'borrowed', driver, sessionId: id }, false, limitMs);
    await session.command('GET', '/window/handles');
    return session;
  }

  private constructor(facts: WebviewSession, isBrowser: boolean, limitMs: number) {
    this.facts = facts;
    this.isBrowser = isBrowser;
    this.#limitMs = limitMs;
    this.#cancelDeleteOnExit = facts.origin === 'borrowed' ? undefined : deleteOnExit(this.#url(''));
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Commands run one at a time. One whose call has been given up by its turn is not sent. */
  command<Value = unknown>(method: Method, path: string, body?: object, signal?: AbortSignal): Promise<Value> {
    return this.#commands.run(async () => {
      signal?.throwIfAborted();
      if (!this.#isOpen) throw sessionEnded();
      try {
        return await this.#send<Value>(method, path, body);
      } catch (error) {
        if (error instanceof DriverError && error.kind === 'no such window') await this.#turnToAnotherWindow();
        else if (hasCode(error, 'NO_DISPLAY')) await this.close();
        throw error;
      }
    });
  }

  /** Does not wait its turn, as the command before it may hang. */
  async close(): Promise<void> {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    if (this.facts.origin === 'borrowed') return;
    // A session whose app has ended may be gone already.
    await send('DELETE', this.#url(''), undefined, DELETE_MS).catch(() => undefined);
    this.#cancelDeleteOnExit?.();
  }

  /** A splash screen's window closes when the main one opens. */
  async #turnToAnotherWindow(): Promise<void> {
    const [handle] = await this.#send<string[]>('GET', '/window/handles').catch(() => []);
    await (handle === undefined ? this.close() : this.#send('POST', '/window', { handle }));
  }

  #send<Value>(method: Method, path: string, body?: object): Promise<Value> {
    return send(method, this.#url(path), body, this.#limitMs) as Promise<Value>;
  }

  #url(path: string): URL {
    return at(this.facts.driver, `/session/${this.facts.sessionId}${path}`);
  }
}
