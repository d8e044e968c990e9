import { hash, randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { EventEmitter, type LogOutputChannel } from 'vscode';
import { Serial } from '../../../src/base/async.ts';
import { tryLock, type Unlock } from '../../../src/base/lock.ts';
import { httpFlags } from './configuration.ts';
import { ServerProcess } from './server-process.ts';

const CHECK_INTERVAL_MS = 500;

export interface HttpServerOptions {
  readonly binary: string;
  /** A folder that the editor's windows share. */
  readonly storage: string;
  readonly log: LogOutputChannel;
  /** Shows a failure that happens while no command is waiting for a result. */
  readonly report: (error: unknown) => void;
}

/**
 * The editor's one HTTP server, as a window sees it. Of the windows that want it, the one with the lock runs it, and
 * another takes over when that closes. A stop reaches all windows through a file, whose content it changes.
 */
export class HttpServer {
  readonly #changes = new EventEmitter<void>();
  readonly onDidChange = this.#changes.event;
  readonly #options: HttpServerOptions;
  readonly #stopFile: string;
  readonly #steps = new Serial();
  /** Set while this window wants the server to run. */
  #wanted: { readonly lastStop: string; readonly timer: NodeJS.Timeout } | undefined;
  #unlock: Unlock | undefined;
  #process: ServerProcess | undefined;

  constructor(options: HttpServerOptions) {
    this.#options = options;
    this.#stopFile = join(options.storage, 'last-stop');
  }

  get isWanted(): boolean {
    return this.#wanted !== undefined;
  }

  start(): Promise<void> {
    return this.#steps.run(async () => {
      const check = (): void => void this.#steps.run(() => this.#reconcile()).catch(this.#options.report);
      const lastStop = await this.#lastStop();
      this.#wanted = { lastStop, timer: this.#wanted?.timer ?? setInterval(check, CHECK_INTERVAL_MS) };
      await this.#reconcile();
      this.#changes.fire();
    });
  }

  /** Stops the server for every window. */
  async stop(): Promise<void> {
    try {
      await this.#steps.run(async () => {
        await mkdir(this.#options.storage, { recursive: true });
        await writeFile(this.#stopFile, randomUUID());
      });
    } finally {
      await this.close();
    }
  }

  /** Stops the server for this window alone, so that another window may take it over. */
  close(): Promise<void> {
    return this.#steps.run(() => this.#shutDown());
  }

  /** Restarts a server whose settings have changed. */
  applySettings(): Promise<void> {
    return this.#steps.run(async () => {
      if (this.#process) await this.#stopOnFailure(() => this.#runWith(httpFlags()));
    });
  }

  status(): Promise<'stopped' | 'here' | 'elsewhere'> {
    return this.#steps.run(async () => {
      if (this.#process) return 'here';
      const unlock = await this.#tryLock();
      unlock?.();
      return unlock ? 'stopped' : 'elsewhere';
    });
  }

  #reconcile(): Promise<void> {
    return this.#stopOnFailure(async () => {
      if (!this.#wanted) return;
      // The lock comes first: a window that was stopped writes the file before it lets go.
      this.#unlock ??= await this.#tryLock();
      if ((await this.#lastStop()) !== this.#wanted.lastStop) await this.#shutDown();
      else if (this.#unlock && !this.#process) await this.#runWith(httpFlags());
    });
  }

  async #runWith(flags: readonly string[]): Promise<void> {
    if (isDeepStrictEqual(flags, this.#process?.flags)) return;
    await this.#stopProcess();
    const started = new ServerProcess(this.#options.binary, flags, this.#options.log);
    await started.listening;
    this.#process = started;
    this.#changes.fire();
    void started.ended.then((cause) =>
      this.#steps.run(async () => {
        if (this.#process !== started) return;
        await this.#shutDown();
        this.#options.report(new Error(`The HTTP server has ended: ${cause}`));
      }),
    );
  }

  /** A server must not stay up under settings that no longer hold. */
  async #stopOnFailure(step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      await this.#shutDown();
      throw error;
    }
  }

  async #shutDown(): Promise<void> {
    clearInterval(this.#wanted?.timer);
    await this.#stopProcess();
    this.#unlock?.();
    this.#wanted = undefined;
    this.#unlock = undefined;
    this.#changes.fire();
  }

  async #stopProcess(): Promise<void> {
    await this.#process?.stop();
    this.#process = undefined;
  }

  #lastStop(): Promise<string> {
    return readFile(this.#stopFile, 'utf8').catch(() => '');
  }

  #tryLock(): Promise<Unlock | undefined> {
    return tryLock(`vscode ${hash('sha256', this.#options.storage)}`);
  }
}
