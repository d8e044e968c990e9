// What a setting consists of, and the kinds of value that several settings share.
import { resolve } from 'node:path';
import * as z from 'zod';
import { expandHome } from '../folders.ts';

export interface Setting<Value = unknown> {
  readonly variable: string;
  /** The flag in commander's syntax. The setting's key must be this flag's name in camel case. */
  readonly flag: string;
  readonly meaning: string;
  /** Completes "It must be …". */
  readonly expected: string;
  readonly shownDefault: string;
  readonly schema: z.ZodType<Value, string | undefined>;
}

/** The name in `--name=value` or in `--name <value>`. */
export const flagName = (word: string): string => word.split(/[= ]/)[0];

type Values<Value> = Pick<Setting<Value>, 'expected' | 'shownDefault' | 'schema'>;

export function oneOf<const Name extends string>(
  names: readonly [Name, ...Name[]],
  defaultName: NoInfer<Name>,
): Values<Name> {
  return {
    expected: `one of ${names.join(', ')}`,
    shownDefault: defaultName,
    schema: z.string().toLowerCase().default(defaultName).pipe(z.enum(names)),
  };
}

export function listOf(separator: string | RegExp, expected: string): Values<string[]> {
  const split = (text: string): string[] =>
    text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  return { expected, shownDefault: 'none', schema: z.string().default('').transform(split) };
}

export const fullPath = z.string().transform((path) => resolve(expandHome(path)));

export const onOrOff: Values<boolean> = {
  expected: 'on or off',
  shownDefault: 'off',
  schema: z.stringbool().default(false),
};
