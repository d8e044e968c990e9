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
  text: string | null;
  bytes: ArrayBufferView | null;
}

const KOFFI_TYPES: Record<string, string> = { handle: 'intptr_t', point: 'int64_t', text: 'str16', bytes: 'void *' };

type ParameterList<List> = List extends `${infer First extends keyof Parameters},${infer Rest}`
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
export type Win32 = { readonly [Name in keyof Flat]: Declared<Flat[Name]> } & {
  /** Collects the first argument of each call that an enumerating function makes to its callback. */
  collect(enumerate: (callback: Handle) => void): Handle[];
  /** Memory that Windows owns, without a copy. */
  view(address: bigint, length: number): Buffer;
  addressOf(bytes: Buffer): bigint;
};

export function loadWin32(): Win32 {
  const functions = Object.entries(PROTOTYPES).flatMap(([file, prototypes]) => {
    const library = koffi.load(file);
    return Object.entries(prototypes).map(([name, prototype]) => {
      const [result, ...parameters] = prototype
        .split(/[(,)]/)
        .filter(Boolean)
        .map((type: string) => KOFFI_TYPES[type] ?? type);
      return [name, library.func(name, result, parameters)];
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
    collect(enumerate: (pointer: Handle) => void) {
      collected = [];
      enumerate(callback);
      return collected;
    },
    view: (address: bigint, length: number) => Buffer.from(koffi.view(address, length)),
    addressOf: (bytes: Buffer) => koffi.address(bytes),
  };
}

/** Calls a function that writes one value through a pointer. */
export function outValue(write: (memory: Buffer) => unknown): bigint {
  const memory = Buffer.alloc(8);
  write(memory);
  return memory.readBigInt64LE();
}
