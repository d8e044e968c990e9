// V8 surrounds each WebAssembly memory with 10 GB of guard pages, which a limit on address space has no room for. Node's
// --disable-wasm-trap-handler has it check each access instead. That is a tenth slower, and a binary can only have the
// flag always or never, so the flag's switch is turned here, where there is a limit and before any WebAssembly exists.
import { readFileSync } from 'node:fs';

/** `v8::internal::trap_handler::g_is_trap_handler_enabled`, which the Node of the binary exports. */
const GUARD_PAGES_SWITCH = '_ZN2v88internal12trap_handler25g_is_trap_handler_enabledE';

/** 384 MB, in place of the 2 GB that each OCR worker would reserve. That holds a script, or four of the largest packs. */
const MAX_MEMORY_PAGES = 6144;

export async function fitAddressSpace(): Promise<void> {
  try {
    if (process.platform !== 'linux' || !/^Max address space +\d/m.test(readFileSync('/proc/self/limits', 'utf8')))
      return;
    const { default: koffi } = await import('koffi');
    koffi.encode(koffi.load(null).symbol(GUARD_PAGES_SWITCH), 'bool', false);
    (await import('node:v8')).setFlagsFromString(`--wasm-max-mem-pages=${MAX_MEMORY_PAGES}`);
  } catch {
    // All else works without it, and OCR and scripts name the limit when they fail.
  }
}
