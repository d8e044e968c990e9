// The thread that runs scripts, so that an endless loop never stalls the server. Each script gets a new QuickJS runtime.
import { parentPort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type QuickJSWASMModule,
  Scope,
} from 'quickjs-emscripten-core';
import {
  type Failure,
  type FromScript,
  lineIn,
  MAX_MEMORY_BYTES,
  MAX_MESSAGE_LENGTH,
  SCRIPT_FILE,
  type Source,
  type ToWorker,
  type WorkerData,
} from '../../tools/script/protocol.ts';
import { MAIN_CALLS, withMainCallsKept } from './main-calls.ts';

const MAX_STACK_BYTES = 512 * 1024;
const WASM_PAGE_BYTES = 65_536;
const INITIAL_PAGES = 256;

const { wasm, guest, stopFlag } = workerData as WorkerData;

type Outcome = { readonly error: QuickJSHandle } | { readonly error?: undefined; readonly value: QuickJSHandle };

/** A failure that the script could not catch. */
class FatalError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.reason);
    this.failure = failure;
  }
}

class ScriptRun {
  readonly #scope = new Scope();
  readonly #context: QuickJSContext;
  #guest: QuickJSHandle | undefined;
  #running: QuickJSHandle | undefined;
  #ending: string | undefined;

  constructor(quickjs: QuickJSWASMModule) {
    const runtime = this.#scope.manage(quickjs.newRuntime());
    runtime.setMaxStackSize(MAX_STACK_BYTES);
    runtime.setInterruptHandler(() => Atomics.load(stopFlag, 0) === 1);
    this.#context = this.#scope.manage(runtime.newContext());
  }

  start({ code, row }: Source): void {
    const context = this.#context;
    this.#advance(() => {
      const send = this.#scope.manage(context.newFunction('send', (text) => this.#send(context.getString(text))));
      const start = this.#unwrap(context.evalCode(guest, 'api.js'));
      const cells = this.#scope.manage(context.newString(row ? JSON.stringify(row) : ''));
      this.#guest = this.#unwrap(context.callFunction(start, context.undefined, send, cells));
      const compiles = (body: string): boolean => {
        const compiled = this.#compile(body);
        compiled.dispose();
        return !compiled.error;
      };
      const script = this.#unwrap(this.#compile(withMainCallsKept(code, compiles)));
      this.#running = this.#unwrap(context.callMethod(this.#guest, 'run', [script]));
    });
  }

  receive(reply: string): void {
    this.#advance(() => {
      const context = this.#context;
      const call = (text: QuickJSHandle): Outcome => context.callMethod(this.#guest ?? context.null, 'receive', [text]);
      const outcome = context.newString(reply).consume(call);
      if (outcome.error) this.#unwrap(outcome);
      else outcome.value.dispose();
    });
  }

  /** The opening shares the body's first line, so that line numbers are the author's. */
  #compile(body: string): ReturnType<QuickJSContext['evalCode']> {
    return this.#context.evalCode(`(async (${MAIN_CALLS}) => {${body}\n})`, SCRIPT_FILE);
  }

  /** Runs the script until it has to wait again. */
  #advance(enter: () => void): void {
    if (this.#ending !== undefined) return;
    try {
      enter();
      const { error } = this.#context.runtime.executePendingJobs();
      if (error) this.#unwrap({ error });
      this.#requireReport();
    } catch (error) {
      if (!(error instanceof FatalError)) throw error;
      this.#ending ??= JSON.stringify({ type: 'end', failure: error.failure } satisfies FromScript);
    }
    if (this.#ending === undefined) return;
    parentPort?.postMessage(this.#ending);
    this.#scope.dispose();
  }

  /** The API reports every failure of a script, unless there is no memory left to do so. */
  #requireReport(): void {
    if (!this.#running || this.#ending !== undefined) return;
    const state = this.#context.getPromiseState(this.#running);
    if (state.type !== 'rejected') return;
    this.#scope.manage(state.error);
    throw new FatalError({ reason: 'InternalError: out of memory' });
  }

  #send(message: string): void {
    if (this.#ending !== undefined) return;
    if (message.length > MAX_MESSAGE_LENGTH)
      throw new RangeError(`a call, a log line or a return value has at most ${MAX_MESSAGE_LENGTH} characters`);
    if (message.startsWith('{"type":"end"')) this.#ending = message;
    else parentPort?.postMessage(message);
  }

  #unwrap(outcome: Outcome): QuickJSHandle {
    if (!outcome.error) return this.#scope.manage(outcome.value);
    const { name = 'Error', message = '', stack } = this.#context.dump(this.#scope.manage(outcome.error)) ?? {};
    throw new FatalError({ reason: `${name}: ${message}`, line: lineIn(stack), isFaultOfScript: true });
  }
}

async function serve(): Promise<void> {
  // QuickJS's own count of its memory misses large blocks, so the limit is that of the WebAssembly memory.
  const wasmMemory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: MAX_MEMORY_BYTES / WASM_PAGE_BYTES });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant as unknown as QuickJSSyncVariant, { wasmBinary: wasm.buffer, wasmMemory }),
  );
  let run: ScriptRun | undefined;
  parentPort?.on('message', (message: ToWorker) => {
    if ('reply' in message) return run?.receive(message.reply);
    run = new ScriptRun(quickjs);
    run.start(message.source);
  });
}

void serve();
