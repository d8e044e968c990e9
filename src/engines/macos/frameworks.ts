import { promisify } from 'node:util';
import koffi, { type LibraryHandle, type TypeObject } from 'koffi';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Point, Rect } from '../../base/geometry.ts';
import { PROTOTYPES, VARIABLES } from './prototypes.ts';

export type Ref = bigint;

interface Types extends Record<'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong', number> {
  void: undefined;
  bool: boolean;
  float: number;
  double: number;
  ref: Ref | null;
  text: string;
  bytes: ArrayBufferView;
  point: Point;
  rect: Rect;
  range: { location: number; length: number };
}

const KOFFI_TYPES: Record<string, string | TypeObject> = {
  ref: 'void *',
  bytes: 'void *',
  text: 'str',
  point: koffi.struct({ x: 'double', y: 'double' }),
  rect: koffi.struct({ x: 'double', y: 'double', width: 'double', height: 'double' }),
  range: koffi.struct({ location: 'long', length: 'long' }),
};

type Library = keyof typeof PROTOTYPES;
type Prototypes = { [Name in Library]: (all: (typeof PROTOTYPES)[Name]) => void }[Library] extends (
  all: infer All,
) => void
  ? All
  : never;
type Arguments<List> = List extends `${infer First extends keyof Types},${infer Rest}`
  ? [Types[First], ...Arguments<Rest>]
  : List extends keyof Types
    ? [Types[List]]
    : [];
type Declared<Prototype> = Prototype extends `${infer Result extends keyof Types}(${infer List})`
  ? ((...args: Arguments<List>) => Types[Result]) & {
      /** Runs on another thread, for a call that waits for some other process. */
      offThread(...args: Arguments<List>): Promise<Types[Result]>;
    }
  : never;
export type Variable = keyof typeof VARIABLES;
export type Frameworks = { readonly [Name in keyof Prototypes]: Declared<Prototypes[Name]> } & {
  addressOf(variable: Variable): Ref;
  /** The object that a variable points to. */
  constant(variable: Variable): Ref;
};

try {
  // Apple's code expects a thread's usual 512 KiB of stack, and koffi's default is a quarter of that.
  koffi.config({ async_stack_size: 2 ** 20 });
} catch {
  // A program that embeds this one has used koffi already, which fixes the sizes.
}

function memoized<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

const pathOf = (library: string): string =>
  library === 'System' ? '/usr/lib/libSystem.B.dylib' : `/System/Library/Frameworks/${library}.framework/${library}`;

function bind(library: LibraryHandle, name: string, prototype: string): unknown {
  const [result, ...parameters] = prototype
    .split(/[(,)]/)
    .filter(Boolean)
    .map((type) => KOFFI_TYPES[type] ?? type);
  try {
    const call = library.func(name.split(' ')[0], result, parameters);
    return Object.assign(call, { offThread: promisify(call.async) });
  } catch (error) {
    throw new DaError('UNSUPPORTED', `this macOS lacks ${name} (${messageOf(error)})`, 'Run `da-mcp upgrade`.');
  }
}

/** Each library and function loads on first use, so one that Apple has removed fails only the calls that need it. */
export function loadFrameworks(): Frameworks {
  const load = memoized((library: string) => koffi.load(pathOf(library)));
  const addressOf = (variable: Variable): Ref => load(VARIABLES[variable]).symbol(variable);
  const api = { addressOf, constant: memoized((variable: Variable) => koffi.decode(addressOf(variable), 'void *')) };
  for (const [library, prototypes] of Object.entries(PROTOTYPES)) {
    for (const [name, prototype] of Object.entries(prototypes)) {
      const bound = memoized(() => bind(load(library), name, prototype));
      Object.defineProperty(api, name, { get: () => bound(name) });
    }
  }
  return api as Frameworks;
}
