import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { LogOutputChannel } from 'vscode';
import { within } from '../../../src/base/async.ts';
import { NAME } from '../../../src/base/product.ts';
import { SERVER_FOLDER, serverEnvironment } from './server-environment.ts';

const STOP_GRACE_MS = 3000;

/** One run of the HTTP server. It ends when its IPC channel closes, which the system does if the editor is killed. */
export class ServerProcess {
  readonly flags: readonly string[];
  /** Settles once the server listens. If it does not start, this rejects with its last line of output. */
  readonly listening: Promise<void>;
  /** Resolves with the cause once the server has ended. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;

  constructor(binary: string, flags: readonly string[], log: LogOutputChannel) {
    this.flags = flags;
    // At a quieter level, it would not say when it listens.
    const level = flags.some((flag) => /^--log=(debug|trace)$/.test(flag)) ? [] : ['--log=info'];
    const child = spawn(binary, ['serve', ...flags, ...level], {
      cwd: SERVER_FOLDER,
      env: serverEnvironment(),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      windowsHide: true,
    });
    const lines = createInterface(child.stderr as Readable);
    let lastLine = '';
    lines.on('line', (line) => {
      log.info(line);
      lastLine = line.replace(`${NAME}: `, '');
    });
    const failed = new Promise<string>((resolve) => child.on('error', ({ message }) => resolve(message)));
    const ending = (event: 'exit' | 'close'): Promise<string> =>
      Promise.race([
        failed,
        new Promise<string>((resolve) =>
          child.once(event, (code, signal) => resolve(signal ?? (code === 0 ? 'no error' : lastLine))),
        ),
      ]);
    this.#child = child;
    // Node sends no 'close' once this side has closed the channel.
    this.#exited = ending('exit');
    this.ended = ending('close');
    this.listening = new Promise((resolve, reject) => {
      lines.on('line', (line) => line.includes('Listening on ') && resolve());
      void this.ended.then((cause) => reject(new Error(`The HTTP server did not start: ${cause}`)));
    });
  }

  /** Stops it by closing the IPC channel, because on Windows no signal lets it release the keys that it holds. */
  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await within(STOP_GRACE_MS, this.#exited);
    this.#child.kill('SIGKILL');
    await this.#exited;
  }
}
