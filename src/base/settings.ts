import { delimiter } from 'node:path';
import type * as z from 'zod';
import { quote, UsageError } from './errors.ts';
import { DESKTOP_SETTINGS } from './settings/desktop.ts';
import { ENGINES_SETTINGS } from './settings/engines.ts';
import { HTTP_SETTINGS } from './settings/http.ts';
import { OCR_SETTINGS } from './settings/ocr.ts';
import { SAFETY_SETTINGS } from './settings/safety.ts';
import { flagName, type Setting } from './settings/setting.ts';
import { checkVariables } from './settings/spelling.ts';
import { UPDATES_SETTINGS } from './settings/updates.ts';

export type { Setting };

export const SETTINGS = {
  ...DESKTOP_SETTINGS,
  ...ENGINES_SETTINGS,
  ...HTTP_SETTINGS,
  ...OCR_SETTINGS,
  ...SAFETY_SETTINGS,
  ...UPDATES_SETTINGS,
} satisfies Record<string, Setting>;

export type Settings = { readonly [Key in keyof typeof SETTINGS]: z.output<(typeof SETTINGS)[Key]['schema']> };

type Flags = Readonly<Record<string, unknown>>;

/** A flag beats its variable, and an empty variable counts as not set. */
function givenText(
  key: string,
  { variable }: Setting,
  environment: NodeJS.ProcessEnv,
  flags: Flags,
): string | undefined {
  return (flags[key] === undefined ? environment[variable] : String(flags[key]))?.trim() || undefined;
}

export function readSettings(environment: NodeJS.ProcessEnv, flags: Flags = {}): Settings {
  checkVariables(
    environment,
    Object.values<Setting>(SETTINGS).map(({ variable }) => variable),
  );
  const entries = Object.entries<Setting>(SETTINGS).map(([key, setting]) => {
    const text = givenText(key, setting, environment, flags);
    const parsed = setting.schema.safeParse(text);
    if (parsed.success) return [key, parsed.data];
    const source = flags[key] === undefined ? setting.variable : `${flagName(setting.flag)} (${setting.variable})`;
    throw new UsageError(`${source} is ${quote(text ?? '')}. It must be ${setting.expected}.`);
  });
  return Object.fromEntries(entries) as Settings;
}

/** Flags that give a server which starts elsewhere the settings that were given here, the transport aside. */
export function flagsFor(environment: NodeJS.ProcessEnv, flags: Flags): string[] {
  const settings: Flags = readSettings(environment, flags);
  return Object.entries<Setting>(SETTINGS).flatMap(([key, setting]) => {
    const text = givenText(key, setting, environment, flags);
    const value = settings[key];
    const [name, placeholder] = setting.flag.split(' ');
    if (text === undefined || key === 'transport') return [];
    if (!placeholder) return value ? name : [];
    // The parsed value has full paths.
    return `${name}=${key === 'fileRoots' ? (value as string[]).join(delimiter) : typeof value === 'string' ? value : text}`;
  });
}
