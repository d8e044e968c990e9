// QuickJS has no asynchronous stack traces and reports no unhandled rejection, so the API's methods are wrapped for both.
import { lineIn } from '../../tools/script/protocol.ts';

type Method = (...args: unknown[]) => unknown;

/** A promise that reports each use. `await` calls `then` on a proxy, as it would not on the promise itself. */
function spiedOn(promise: Promise<unknown>, onUse: () => void): Promise<unknown> {
  return new Proxy(promise, {
    get(_, name) {
      onUse();
      const member = Reflect.get(promise, name);
      return typeof member === 'function' ? member.bind(promise) : member;
    },
  });
}

/** Remembers the line of the script that each step came from, and catches the failure of a step that lacks its `await`. */
export class CallSites {
  /** The line that last called the API. */
  latestLine: number | undefined;
  readonly #lines = new WeakMap<object, number>();
  readonly #running = new Set<Promise<unknown>>();
  readonly #onLostFailure: (error: unknown) => void;
  #hasScriptEnded = false;
  #isInvoking = false;

  constructor(classes: readonly { prototype: object }[], onLostFailure: (error: unknown) => void) {
    this.#onLostFailure = onLostFailure;
    for (const { prototype } of classes) {
      const methods = prototype as Record<string, Method>;
      for (const name of Object.getOwnPropertyNames(prototype))
        if (name !== 'constructor' && name !== 'toString') methods[name] = this.#wrapped(methods[name]);
    }
  }

  lineOf(error: unknown): number | undefined {
    return error instanceof Error ? this.#lines.get(error) : undefined;
  }

  /** Waits for steps that outlast the script's body, as those in a `forEach` do. */
  async allFinished(): Promise<void> {
    this.#hasScriptEnded = true;
    while (this.#running.size > 0) {
      await Promise.all(this.#running);
      // The code that awaited those steps may start more.
      await new Promise((resolve) => setTimeout(resolve, 0));
    }
  }

  #wrapped(method: Method): Method {
    const watch = this.#watch.bind(this);
    return function (this: unknown, ...args) {
      return watch(() => method.apply(this, args));
    };
  }

  #watch(invoke: () => unknown): unknown {
    // The API's own calls of its methods need no watching.
    const line = this.#isInvoking ? undefined : lineIn(new Error().stack);
    if (line === undefined) return invoke();
    this.latestLine = line;
    this.#isInvoking = true;
    try {
      const result = invoke();
      return result instanceof Promise ? this.#watched(result, line) : result;
    } finally {
      this.#isInvoking = false;
    }
  }

  #watched(step: Promise<unknown>, line: number): Promise<unknown> {
    let isAwaited = false;
    const finished = step
      .catch((error: unknown) => {
        if (error instanceof Error) this.#lines.set(error, line);
        if (!isAwaited || this.#hasScriptEnded) this.#onLostFailure(error);
      })
      .finally(() => this.#running.delete(finished));
    this.#running.add(finished);
    return spiedOn(step, () => {
      isAwaited = true;
    });
  }
}
