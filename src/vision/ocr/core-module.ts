import { setFlagsFromString } from 'node:v8';

/** Roughly how many bytes of a function's code run before V8 optimises it. The first is V8's own setting. */
const USUAL_BUDGET = 13_000_000;
const CORE_BUDGET = 150_000_000;

/**
 * With the usual budget, optimising Tesseract's many large and rarely run functions takes a quarter of the processor
 * time of the first screen. A module keeps the budget that it was compiled with, so the flag is put back at once: a
 * changed flag would void Node's cache of its own code, and slow the start of each worker.
 */
export function compileCore(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  setFlagsFromString(`--wasm-tiering-budget=${CORE_BUDGET}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    setFlagsFromString(`--wasm-tiering-budget=${USUAL_BUDGET}`);
  }
}
