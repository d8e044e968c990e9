import { promisify } from 'node:util';
import koffi from 'koffi';
import { PROTOTYPES } from './prototypes.ts';

/** Some handles, such as a keyboard layout's, use all 64 bits. */
export type Handle = number | bigint;

interface Parameters {
  int: number;
  uint: number;
  ushort: number;
  handle: Handle;
  point: bigint;
  double: number;
  variant: Buffer;
  text: string | null;
  bytes: ArrayBufferView | bigint | null;
}

/** On 64 bits a VARIANT is passed as the address of a copy, which the callee may change. */
const KOFFI_TYPES: Record<string, string> = {
  handle: 'intptr_t',
  point: 'int64_t',
  text: 'str16',
  bytes: 'void *',
  variant: 'void *',
};
/** What a thread usually has. koffi's own 128 KiB is little for system libraries that recurse through a tree. */
const STACK_BYTES = 1 << 20;

export type ParameterList<List> = List extends `${infer First extends keyof Parameters},${infer Rest}`
  ? [Parameters[First], ...ParameterList<Rest>]
  : List extends keyof Parameters
    ? [Parameters[List]]
    : [];
type Declared<Prototype> = Prototype extends `${infer Result}(${infer List})`
  ? (...args: ParameterList<List>) => Result extends 'handle' ? Handle : number
  : never;
type Libraries = typeof PROTOTYPES;
type Flat<Library = Libraries[keyof Libraries]> = (
  Library extends unknown
    ? (library: Library) => void
    : never
) extends (all: infer All) => void
  ? All
  : never;
type Functions = { readonly [Name in keyof Flat]: Declared<Flat[Name]> };
type Pooled<Call> = Call extends (...args: infer List) => infer Result ? (...args: List) => Promise<Result> : never;

export type WindowProcedure = (window: Handle, message: number, first: Handle, second: Handle) => Handle;

export interface Method {
  sync(...args: unknown[]): number;
  pooled(...args: unknown[]): Promise<number>;
}

export type Win32 = Functions & {
  /** The same functions on a thread of Node's pool, for calls that wait for another program. */
  readonly pooled: { readonly [Name in keyof Functions]: Pooled<Functions[Name]> };
  /** The entry in a COM object's table. Its parameters start with the object. */
  methodOf(object: bigint, slot: number, parameters: string): Method;
  /** Collects the first argument of each call that an enumerating function makes to its callback. */
  collect(enumerate: (callback: Handle) => void): Handle[];
  /**
   * Makes a window procedure of a function. It runs only while this thread is inside a call that delivers messages. It
   * must pass no string to Windows: koffi 3.5 can crash on that inside a callback.
   */
  windowProcedure(handle: WindowProcedure): { readonly address: bigint; release(): void };
  /** Reads the wide string at an address, up to its NUL. */
  textAt(address: bigint): string;
  /** Memory that Windows owns, without a copy. */
  view(address: bigint, length: number): Buffer;
  addressOf(bytes: Buffer): bigint;
};

type NativeFunction = ReturnType<ReturnType<typeof koffi.load>['func']>;

const typesOf = (prototype: string): string[] =>
  prototype
    .split(/[(,)]/)
    .filter(Boolean)
    .map((type) => KOFFI_TYPES[type] ?? type);

/** Windows has only the addresses of a running call's buffers, so this keeps them from being collected. */
const argumentsInUse = new Set<unknown[]>();

function onThreadPool(native: NativeFunction): Method['pooled'] {
  const call = promisify(native.async);
  return (...args) => {
    argumentsInUse.add(args);
    return call(...args).finally(() => argumentsInUse.delete(args));
  };
}

function methodFinder(): Win32['methodOf'] {
  const known = new Map<string, Method>();
  return (object, slot, parameters) => {
    const address = koffi.decode(koffi.decode(object, 'void *'), 8 * slot, 'void *');
    const key = `${address} ${parameters}`;
    let method = known.get(key);
    if (!method) {
      const sync: NativeFunction = koffi.decode(address, koffi.proto('int', typesOf(`handle,${parameters}`)));
      method = { sync, pooled: onThreadPool(sync) };
      known.set(key, method);
    }
    return method;
  };
}

export function loadWin32(): Win32 {
  try {
    koffi.config({ async_stack_size: STACK_BYTES });
  } catch {
    // koffi's settings are fixed once anything in the process has loaded a library with it.
  }
  const functions = Object.entries(PROTOTYPES).flatMap(([file, prototypes]) => {
    const library = koffi.load(file);
    return Object.entries(prototypes).map(([name, prototype]) => {
      const [result, ...parameters] = typesOf(prototype);
      return [name, library.func(name, result, parameters)] as const;
    });
  });
  let collected: Handle[] = [];
  // On 64 bits the caller cleans up, so one callback serves enumerators with any number of further arguments.
  const callback = koffi.register(
    (handle: Handle) => collected.push(handle),
    koffi.pointer(koffi.proto('int', ['intptr_t'])),
  );
  return {
    ...Object.fromEntries(functions),
    pooled: Object.fromEntries(functions.map(([name, native]) => [name, onThreadPool(native)])),
    methodOf: methodFinder(),
    collect(enumerate: (pointer: Handle) => void) {
      collected = [];
      enumerate(callback);
      return collected;
    },
    windowProcedure(handle: WindowProcedure) {
      const type = koffi.pointer(koffi.proto('intptr_t', ['intptr_t', 'uint', 'intptr_t', 'intptr_t']));
      const address = koffi.register(handle, type);
      return { address, release: () => koffi.unregister(address) };
    },
    textAt: (address: bigint) => koffi.decode(address, 'char16_t', -1),
    view: (address: bigint, length: number) => Buffer.from(koffi.view(address, length)),
    addressOf: (bytes: Buffer) => koffi.address(bytes),
  } as Win32;
}

/** Calls a function that writes one value through a pointer. */
export function outValue(write: (memory: Buffer) => unknown): bigint {
  const memory = Buffer.alloc(8);
  write(memory);
  return memory.readBigInt64LE();
}
