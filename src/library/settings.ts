import { delimiter } from 'node:path';
import { quote, UsageError } from '../base/errors.ts';
import type { Size } from '../base/geometry.ts';
import { readSettings, SETTINGS, type Settings } from '../base/settings.ts';

export type GivenSettings = Partial<Omit<Settings, 'engine' | 'headless'>> & { readonly headless?: boolean | Size };

function asFlag(key: string, value: unknown): unknown {
  if (!Object.hasOwn(SETTINGS, key))
    throw new UsageError(`${quote(key)} is not a setting. The settings are ${Object.keys(SETTINGS).join(', ')}.`);
  if (Array.isArray(value)) return value.join(key === 'fileRoots' ? delimiter : ',');
  if (typeof value !== 'object' || value === null) return value;
  return key === 'headless' ? `${(value as Size).width}x${(value as Size).height}` : JSON.stringify(value);
}

/** Settings in code pass the checks that flags do, and beat the environment as flags do. */
export function settingsFrom(given: GivenSettings & Partial<Pick<Settings, 'engine'>>): Settings {
  const flags = Object.entries(given).map(([key, value]) => [key, asFlag(key, value)]);
  return readSettings(process.env, Object.fromEntries(flags));
}
