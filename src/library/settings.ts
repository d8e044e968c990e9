import { delimiter } from 'node:path';
import { quote, UsageError } from '../base/errors.ts';
import type { Size } from '../base/geometry.ts';
import { nearMiss } from '../base/settings/spelling.ts';
import { readSettings, SETTINGS, type Settings } from '../base/settings.ts';

export type GivenSettings = Partial<Omit<Settings, 'engine' | 'headless'>> & { readonly headless?: boolean | Size };

/** An option that was ignored could be a limit that the program relies on. */
export function checkOptions(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const option = nearMiss(unknown, known);
  const setting = nearMiss(unknown, Object.keys(SETTINGS));
  const advice =
    option || setting
      ? `Did you mean ${option ?? `settings: { ${setting}: … }`}?`
      : `The options are ${known.join(', ')}.`;
  throw new UsageError(`${quote(unknown)} is not an option. ${advice}`);
}

function asFlag(key: string, value: unknown): unknown {
  if (!Object.hasOwn(SETTINGS, key)) {
    const meant = nearMiss(key, Object.keys(SETTINGS));
    const advice = meant ? `Did you mean ${meant}?` : `The settings are ${Object.keys(SETTINGS).join(', ')}.`;
    throw new UsageError(`${quote(key)} is not a setting. ${advice}`);
  }
  // An empty list reads as a setting that is not given, which here would allow every program.
  if (key === 'allowApps' && Array.isArray(value) && value.length === 0)
    throw new UsageError('allowApps is empty. Name at least one program, or leave it out to allow all.');
  if (Array.isArray(value)) return value.join(key === 'fileRoots' ? delimiter : ',');
  if (typeof value !== 'object' || value === null) return value;
  return key === 'headless' ? `${(value as Size).width}x${(value as Size).height}` : JSON.stringify(value);
}

/** Settings in code pass the checks that flags do, and beat the environment as flags do. */
export function settingsFrom(given: GivenSettings & Partial<Pick<Settings, 'engine'>>): Settings {
  const flags = Object.entries(given).map(([key, value]) => [key, asFlag(key, value)]);
  return readSettings(process.env, Object.fromEntries(flags));
}
