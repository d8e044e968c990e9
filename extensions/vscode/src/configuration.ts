import { ConfigurationTarget, workspace } from 'vscode';
import { flagsFor, readSettings, type Settings } from '../../../src/base/settings.ts';
import { PORTS, SECTION } from './names.ts';

/** The names of all tools, from the build. */
declare const TOOL_NAMES: readonly string[];

interface Layers<Value> {
  readonly defaultValue?: Value;
  readonly globalValue?: Value;
  /** The editor gives these parts of `globalValue`, but does not declare them. */
  readonly globalLocalValue?: Value;
  readonly globalRemoteValue?: Value;
}

/**
 * The user's own value. The settings' scope is not enough: it does not catch a key that is written as a nested
 * object, in a workspace or in the remote settings that a dev container brings.
 */
function userValue<Value>(key: string): Value | undefined {
  const layers: Layers<Value> = workspace.getConfiguration(SECTION).inspect<Value>(key) ?? {};
  if (layers.globalRemoteValue === undefined)
    return layers.globalLocalValue ?? layers.globalValue ?? layers.defaultValue;
  if (layers.globalLocalValue !== undefined) return layers.globalLocalValue;
  // Outside the default profile, the user's value shows only in `globalValue`, where the remote one now hides it.
  throw new Error(`${SECTION}.${key} belongs in your user settings. Remove it from the remote settings.`);
}

export const startsWithEditor = (): boolean => userValue('http.autoStart') === true;

export const httpPort = (): string => String(userValue('http.port'));

export function portProblem(text: string): string | undefined {
  const isPort = /^\d+$/.test(text) && Number(text) >= PORTS.minimum && Number(text) <= PORTS.maximum;
  return isPort ? undefined : `The port must be a whole number from ${PORTS.minimum} to ${PORTS.maximum}.`;
}

export const saveHttpPort = (port: number): Thenable<void> =>
  workspace.getConfiguration(SECTION).update('http.port', port, ConfigurationTarget.Global);

function environment(): NodeJS.ProcessEnv {
  const given = Object.entries(userValue<object>('environment') ?? {}).map(([name, value]) => [name, String(value)]);
  return { ...process.env, ...Object.fromEntries(given) };
}

/** A tool that the environment turns off stays off. */
function disabledTools(): string {
  const turnedOff = TOOL_NAMES.filter((name) => userValue(`tools.${name}`) !== true);
  return [...new Set([...readSettings(environment()).disabledTools, ...turnedOff])].join(',');
}

/** The flags that carry the user's settings to a server, the transport and the port aside. */
export const serverFlags = (): string[] => flagsFor(environment(), { disabledTools: disabledTools() });

export const stdioArguments = (): string[] => ['serve', '--transport=stdio', ...serverFlags()];

export function httpSettings(): Settings {
  const problem = portProblem(httpPort());
  if (problem) throw new Error(`${SECTION}.http.port is ${httpPort()}. ${problem}`);
  return readSettings(environment(), { port: httpPort() });
}

/** The transport and the port come last, so that they override any in `serverFlags`. */
export const httpFlags = (): string[] => [...serverFlags(), '--transport=http', `--port=${httpSettings().port}`];
