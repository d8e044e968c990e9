import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { abortable, within } from '../../base/async.ts';
import { DaError, messageOf, quote, systemCodeOf } from '../../base/errors.ts';
import type { Command, Launched, LaunchOptions } from '../../desktop/engine.ts';
import { OUTPUT_TAIL_BYTES, outcomeOf } from '../../desktop/launching.ts';

/** A program that has ended may have left its output open in a child. */
const LAST_OUTPUT_MS = 50;

/** A pipe without a reader would kill the program at its next write, so a `cat` that outlives the server reads it. */
function keepDrained(pipe: Socket): void {
  if (pipe.destroyed) return;
  pipe.removeAllListeners('data').unref();
  spawn('/bin/cat', { stdio: [pipe, 'ignore', 'ignore'], detached: true, cwd: '/', env: {} })
    .once('spawn', () => pipe.destroy())
    .once('error', () => pipe.resume())
    .unref();
}

function startFailure(program: string, error: unknown): DaError {
  const cause = `${quote(program)} could not be started (${messageOf(error)})`;
  switch (systemCodeOf(error)) {
    case 'E2BIG':
      return new DaError('INPUT_TOO_LARGE', cause, 'Pass fewer or shorter arguments.');
    case 'EACCES':
      return new DaError('PERMISSION_DENIED', cause, 'Check that this user may run it.');
    default:
      return new DaError(
        'NOT_FOUND',
        cause,
        'Check that it is a program for this system, and that its interpreter exists.',
      );
  }
}

/** Starts programs, and ends those that are tied to the server. */
export class Children {
  readonly #tied = new Set<number>();

  async launch(command: Command, { watchMs, outlivesServer, signal, onExit }: LaunchOptions): Promise<Launched> {
    const child = await start(command);
    const pid = Number(child.pid);
    const pipes = [child.stdout, child.stderr] as Socket[];
    let tail = Buffer.alloc(0);
    let written = 0;
    for (const pipe of pipes) {
      pipe.on('data', (chunk: Buffer) => {
        written += chunk.length;
        tail = Buffer.concat([tail, chunk]).subarray(-OUTPUT_TAIL_BYTES);
      });
    }
    if (!outlivesServer) this.#tied.add(pid);
    const closed = new Promise((resolve) => child.once('close', resolve));
    const exited = new Promise<number>((resolve) => {
      child.once('exit', (code, signalName) => {
        this.#tied.delete(pid);
        resolve(signalName ? 128 + constants.signals[signalName] : Number(code));
      });
    });
    const outcome = exited.then(async (exitCode) => {
      await within(LAST_OUTPUT_MS, closed);
      return outcomeOf(pid, exitCode, tail, written);
    });
    try {
      if ((await within(watchMs, abortable(exited, signal))) !== undefined) return await outcome;
      void outcome.then(onExit);
      return { pid };
    } finally {
      // The server itself can go on reading for a program that ends with it.
      for (const pipe of pipes) {
        if (onExit && !outlivesServer) pipe.unref();
        else keepDrained(pipe);
      }
      child.unref();
    }
  }

  close(): void {
    // Each leads its own process group, which takes its children along.
    for (const pid of this.#tied) {
      try {
        process.kill(-pid, 'SIGTERM');
      } catch {
        // It has just ended by itself.
      }
    }
  }
}

async function start({ argv: [program, ...args], cwd, env }: Command): Promise<ChildProcess> {
  try {
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    await once(child, 'spawn');
    return child;
  } catch (error) {
    throw startFailure(program, error);
  }
}
