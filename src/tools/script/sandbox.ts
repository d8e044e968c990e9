// The server's side of the sandbox. It is loaded by the first script.
import { Worker } from 'node:worker_threads';
import { addressSpaceAdvice, WORKER_CODE_RANGE_MB } from '../../base/address-space.ts';
import type { ReadAsset } from '../../base/assets.ts';
import { MAX_TIMER_MS, Serial } from '../../base/async.ts';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Failure, FromScript, Reply, Source, ToWorker, WorkerData } from './protocol.ts';

const IDLE_WORKER_MS = 120_000;
/** How long an interrupted script has to say where it was. */
const INTERRUPT_GRACE_MS = 100;
/** A script that sends faster than the server reads would fill the server's memory in place of its own. */
const MAX_PENDING_REQUESTS = 1000;
const MAX_LOG_LINES = 100_000;
const MAX_LOG_LENGTH = 20_000_000;

export interface ScriptHost {
  readonly readAsset: ReadAsset;
  readonly signal: AbortSignal;
  /** Calls come one at a time. It fails with a `DaError`. */
  call(tool: string, args: unknown, line: number | undefined): Promise<unknown>;
  log(text: string): void;
}

export interface Ending {
  readonly value?: unknown;
  readonly failure?: Failure;
}

interface Thread {
  readonly worker: Worker;
  readonly stopFlag: Int32Array;
  idleTimer?: NodeJS.Timeout;
}

/** Starting a thread takes far longer than a short script, so the last one is kept for a while. */
let idleThread: Thread | undefined;

function takeThread(readAsset: ReadAsset): Thread {
  const kept = idleThread;
  idleThread = undefined;
  clearTimeout(kept?.idleTimer);
  kept?.worker.ref();
  if (kept) return kept;
  const source = (name: Parameters<ReadAsset>[0]): string => new TextDecoder().decode(readAsset(name));
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  // The copy leaves out the rest of a larger buffer that the asset may lie in.
  const wasm = new Uint8Array(readAsset('sandbox.wasm'));
  const workerData: WorkerData = { wasm, guest: source('sandbox.api.js'), stopFlag };
  const worker = new Worker(source('sandbox.worker.cjs'), {
    eval: true,
    workerData,
    env: {},
    execArgv: [],
    resourceLimits: { codeRangeSizeMb: WORKER_CODE_RANGE_MB },
  });
  const thread = { worker, stopFlag };
  // An error ends the thread, and the script that it runs learns of that by its own listener.
  worker.on('error', () => discard(thread));
  return thread;
}

function discard(thread: Thread): void {
  if (idleThread === thread) idleThread = undefined;
  void thread.worker.terminate();
}

function keep(thread: Thread): void {
  if (idleThread) discard(idleThread);
  idleThread = thread;
  thread.worker.unref();
  thread.idleTimer = setTimeout(discard, IDLE_WORKER_MS, thread).unref();
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof DaError)) return { code: 'INTERNAL', reason: messageOf(error) };
  const { code, reason, nextStep, hasActed } = error;
  return { code, reason, nextStep, hasActed };
}

/** One script, from its start until the last of its steps has ended. */
class SandboxRun {
  readonly #host: ScriptHost;
  readonly #thread: Thread;
  readonly #steps = new Serial();
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #end = Promise.withResolvers<Ending>();
  #hasEnded = false;
  #isThreadReusable = false;
  #pendingSteps = 0;
  #logLines = 0;
  #logLength = 0;
  #line: number | undefined;

  constructor(host: ScriptHost) {
    this.#host = host;
    this.#thread = takeThread(host.readAsset);
  }

  async run(source: Source): Promise<Ending> {
    const { worker } = this.#thread;
    const { signal } = this.#host;
    const onMessage = (text: string): void => this.#receive(text);
    const onError = (error: Error): void =>
      this.#fail(`the sandbox broke down (${error.message})`, addressSpaceAdvice(error));
    const onAbort = (): void => this.#interrupt();
    worker.on('message', onMessage).on('error', onError);
    signal.addEventListener('abort', onAbort);
    this.#post({ source });

    const ending = await this.#end.promise;
    worker.off('message', onMessage).off('error', onError);
    signal.removeEventListener('abort', onAbort);
    for (const timer of this.#timers) clearTimeout(timer);
    if (this.#isThreadReusable && !signal.aborted) keep(this.#thread);
    else discard(this.#thread);
    await this.#steps.run(async () => undefined);
    return signal.aborted
      ? { failure: { ...failureOf(signal.reason), line: ending.failure?.line ?? this.#line } }
      : ending;
  }

  #receive(text: string): void {
    if (this.#hasEnded) return;
    // A script can change the API's built-ins, and so make it send anything.
    try {
      this.#handle(JSON.parse(text));
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  #handle(message: FromScript): void {
    if (this.#pendingSteps + this.#timers.size > MAX_PENDING_REQUESTS)
      throw new Error(`over ${MAX_PENDING_REQUESTS} steps were started at once; put await before each`);
    if (message.type === 'call') this.#step(message.id, String(message.tool), message.args, message.line);
    else if (message.type === 'timer') this.#after(Number(message.ms), () => this.#reply({ id: message.id }));
    else if (message.type === 'log') this.#log(String(message.text));
    else {
      // After it has run out of memory or stack, QuickJS may not free everything.
      this.#isThreadReusable = !/^(InternalError|null$)/.test(message.failure?.reason ?? '');
      this.#finish(message);
    }
  }

  #step(id: number, tool: string, args: unknown, line: number | undefined): void {
    this.#pendingSteps++;
    void this.#steps.run(async () => {
      if (this.#hasEnded || this.#host.signal.aborted) return;
      this.#line = line;
      const reply = await this.#host.call(tool, args, line).then(
        (result) => ({ id, result }),
        (error) => ({ id, failure: failureOf(error) }),
      );
      this.#pendingSteps--;
      this.#reply(reply);
    });
  }

  #log(text: string): void {
    this.#logLength += text.length;
    if (++this.#logLines > MAX_LOG_LINES || this.#logLength > MAX_LOG_LENGTH)
      throw new Error(`the script logged over ${MAX_LOG_LINES} lines or ${MAX_LOG_LENGTH} characters`);
    this.#host.log(text);
  }

  #after(ms: number, callback: () => void): void {
    const timer = setTimeout(
      () => {
        this.#timers.delete(timer);
        callback();
      },
      Math.min(Math.max(ms || 0, 0), MAX_TIMER_MS),
    );
    this.#timers.add(timer);
  }

  #interrupt(): void {
    Atomics.store(this.#thread.stopFlag, 0, 1);
    this.#after(this.#pendingSteps > 0 ? 0 : INTERRUPT_GRACE_MS, () => this.#finish({}));
  }

  #reply(reply: Reply): void {
    if (!this.#hasEnded && !this.#host.signal.aborted) this.#post({ reply: JSON.stringify(reply) });
  }

  #post(message: ToWorker): void {
    this.#thread.worker.postMessage(message);
  }

  #fail(reason: string, nextStep?: string): void {
    this.#finish({ failure: { reason, nextStep, line: this.#line } });
  }

  #finish(ending: Ending): void {
    this.#hasEnded = true;
    this.#end.resolve(ending);
  }
}

/** Runs the body of an async function. A script that is stopped ends with the signal's reason as its failure. */
export function runInSandbox(source: Source, host: ScriptHost): Promise<Ending> {
  host.signal.throwIfAborted();
  return new SandboxRun(host).run(source);
}
