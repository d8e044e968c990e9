import { isSea } from 'node:sea';
import { messageOf } from './errors.ts';

/** For a worker's compiled code. It would reserve 512 MB, and V8 ends the whole process if there is no room for that. */
export const WORKER_CODE_RANGE_MB = 64;

/** The next step after a worker could not get its memory. Undefined for any other failure. */
export function addressSpaceAdvice(error: unknown): string | undefined {
  if (!/out of memory|cannot allocate|could not allocate|allocation failed|EAGAIN/i.test(messageOf(error)))
    return undefined;
  const flag = isSea() ? '' : ', or start Node with --disable-wasm-trap-handler';
  return `WebAssembly reserves gigabytes of address space without using them. Raise the limit on virtual memory (ulimit -v, or LimitAS in a service)${flag}.`;
}
