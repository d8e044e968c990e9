// The settings that narrow what an agent may do. Installing again must never lose one of them.

import { flagName } from '../base/settings/setting.ts';
import { SETTINGS, type Setting } from '../base/settings.ts';

const LIMIT_FLAGS = ['--read-only', '--headless', '--disabled-tools', '--allow-apps', '--deny-apps'];

const isOn = (value: unknown): boolean => !/^(|off|false|no|n|0|disabled)$/i.test(String(value ?? '').trim());

/** The names of the limits that these arguments and variables set. A flag beats its variable. */
export function limitsIn(args: readonly string[], variables: Readonly<Record<string, unknown>> = {}): string[] {
  return LIMIT_FLAGS.filter((name) => {
    const given = args.findLast((word) => flagName(word) === name);
    if (given) return isOn(given.split('=')[1] ?? 'on');
    const setting = Object.values<Setting>(SETTINGS).find(({ flag }) => flagName(flag) === name);
    return setting !== undefined && isOn(variables[setting.variable]);
  });
}

/** Says what a server with these limits lets an agent do, and how to grant less. */
export function describeAccess(limits: readonly string[]): string {
  const others = limits.filter((name) => name !== '--read-only' && name !== '--headless');
  const within = others.length > 0 ? `, within ${others.join(' and ')}` : '';
  if (limits.includes('--headless'))
    return `The agent works on a private desktop and does not see yours${within}. Programs there still run as you.`;
  if (limits.includes('--read-only')) return `The agent can see your screen${within}, but cannot act on it.`;
  const offer = process.platform === 'linux' ? '--headless for a private desktop, or --read-only' : '--read-only';
  return `The agent can see your screen, use your mouse and keyboard, and start programs as you${within}. To grant less, run this again with ${offer}.`;
}
