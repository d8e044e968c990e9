// The one session that is the screen, from its start to its end.
import { access, constants } from 'node:fs/promises';
import { Serial, within } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import type { Settings } from '../../base/settings.ts';
import type { ConnectEngine } from '../../desktop/engine.ts';
import type { Webview, WebviewSession } from '../../desktop/webview.ts';
import { Session, sessionEnded } from './session.ts';
import { type OwnDriver, onLoopback, startTauriDriver } from './tauri-driver.ts';

const EMBEDDED_PORT = 4445;
/** How long a stopping server waits for a session that is being made, in order to delete it. */
const LATE_SESSION_MS = 3000;

export class Connection {
  readonly #settings: Settings;
  readonly #connectSystem: ConnectEngine;
  readonly #limitMs: number;
  readonly #changes = new Serial();
  readonly #stopping = new AbortController();
  #session: Session | undefined;
  #ownDriver: OwnDriver | undefined;
  /** The settings' session is made once: an app that was closed must not come back by itself. */
  #needsConfiguredSession: boolean;

  constructor(settings: Settings, connectSystem: ConnectEngine) {
    this.#settings = settings;
    this.#connectSystem = connectSystem;
    this.#limitMs = settings.webdriverSeconds * 1000;
    this.#needsConfiguredSession = (settings.webdriverCapabilities ?? settings.webdriverSession) !== undefined;
  }

  /** The open session, or else the one that the settings ask for. */
  async find(): Promise<Session | undefined> {
    if (this.#needsConfiguredSession) {
      await this.#changes.run(async () => {
        if (this.#needsConfiguredSession) await this.#open(this.#stopping.signal, () => this.#join({}));
      });
    }
    return this.#session?.isOpen ? this.#session : undefined;
  }

  async need(): Promise<Session> {
    const session = await this.find();
    if (session) return session;
    throw sessionEnded();
  }

  readonly launch: Webview['launch'] = ({ application, args, port }, signal) =>
    this.#changes.run(() =>
      this.#open(signal, async () => {
        // tauri-driver adds the extension on Windows.
        const runnable = (file: string): Promise<void> => access(file, constants.X_OK);
        await Promise.any([application, `${application}.exe`].map(runnable)).catch(() => {
          throw new DaError(
            'NOT_FOUND',
            `${quote(application, 300)} is not a program`,
            'Build the app, and give its path.',
          );
        });
        let driver = port === undefined ? this.#settings.webdriverUrl : onLoopback(port);
        if (driver === undefined) {
          this.#ownDriver = await startTauriDriver(this.#settings.tauriDriver, this.#connectSystem, signal);
          driver = this.#ownDriver.url;
        }
        return Session.create(driver, { 'tauri:options': { application, args } }, this.#limitMs);
      }),
    );

  readonly attach: Webview['attach'] = (driver, signal) =>
    this.#changes.run(() => this.#open(signal, () => this.#join(driver)));

  readonly close: Webview['close'] = () => this.#changes.run(() => this.#end());

  async shutDown(): Promise<void> {
    this.#stopping.abort(sessionEnded());
    // Ending our own driver also ends a session that is still being made.
    await this.#end();
    await within(LATE_SESSION_MS, this.close());
  }

  #join({ port, sessionId }: { port?: number; sessionId?: string }): Promise<Session> {
    const settings: Partial<Settings> = port === undefined ? this.#settings : {};
    const driver =
      settings.webdriverUrl ?? onLoopback(port ?? (Number(process.env.TAURI_WEBDRIVER_PORT) || EMBEDDED_PORT));
    const id = sessionId ?? settings.webdriverSession;
    return id === undefined
      ? Session.create(driver, settings.webdriverCapabilities ?? {}, this.#limitMs)
      : Session.borrow(driver, id, this.#limitMs);
  }

  async #open(signal: AbortSignal, start: () => Promise<Session>): Promise<void> {
    const wanted = AbortSignal.any([signal, this.#stopping.signal]);
    wanted.throwIfAborted();
    if (this.#session?.isOpen) {
      // This finds out if the app has ended since.
      await this.#session.command('GET', '/window').catch(() => undefined);
      if (this.#session?.isOpen) throw new DaError('BUSY', 'an app is connected already', 'Call da_tauri_close first.');
    }
    await this.#release();
    try {
      // The request is seen through even if the call is given up: only its reply names the session to delete.
      this.#session = await start();
      wanted.throwIfAborted();
      this.#needsConfiguredSession = false;
    } catch (error) {
      await this.#release();
      throw error;
    }
  }

  async #end(): Promise<WebviewSession | undefined> {
    const facts = this.#session?.isOpen ? this.#session.facts : undefined;
    this.#needsConfiguredSession = false;
    await this.#release();
    return facts;
  }

  async #release(): Promise<void> {
    const session = this.#session;
    const driver = this.#ownDriver;
    this.#session = undefined;
    this.#ownDriver = undefined;
    await session?.close();
    await driver?.stop();
  }
}
