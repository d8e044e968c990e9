import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { accessibilityOnDemand, type OnDemand } from '../accessibility-on-demand.ts';
import type { AtSpi } from './atspi/service.ts';

const ATK_WRAPPER = '/usr/share/java/java-atk-wrapper.jar';

/** Chromium, Qt and Firefox offer their trees only if they are told to as they start. */
export function withAccessibilityOn({ NO_AT_BRIDGE, GTK_A11Y, ...environment }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...environment,
    ACCESSIBILITY_ENABLED: '1',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    GNOME_ACCESSIBILITY: '1',
  };
}

/**
 * Java offers a tree only through its ATK wrapper, and fails to start if it is told to use one that it cannot load. So
 * the options go only to a runtime that has the wrapper's library, and not into the environment, which others inherit.
 * `program` is the real path of the command's program.
 */
export function withJavaAccessibility([name, ...args]: readonly string[], program: string): string[] {
  const hasWrapper =
    basename(program) === 'java' && [ATK_WRAPPER, join(program, '../../lib/libatk-wrapper.so')].every(existsSync);
  const options = [
    `-Xbootclasspath/a:${ATK_WRAPPER}`,
    '-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper',
  ];
  return [name, ...(hasWrapper ? options : []), ...args];
}

export type LinuxAccessibility = OnDemand<AtSpi>;

export function linuxAccessibility(environment: NodeJS.ProcessEnv): LinuxAccessibility {
  return accessibilityOnDemand(async () => new (await import('./atspi/service.ts')).AtSpi(environment));
}
