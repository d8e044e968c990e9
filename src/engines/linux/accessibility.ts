import { accessibilityOnDemand, type OnDemand } from '../accessibility-on-demand.ts';
import type { AtSpi } from './atspi/service.ts';

/** Chromium, Qt and Firefox offer their trees only if they are told to as they start. */
export function withAccessibilityOn({ NO_AT_BRIDGE, GTK_A11Y, ...environment }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...environment,
    ACCESSIBILITY_ENABLED: '1',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    GNOME_ACCESSIBILITY: '1',
  };
}

export type LinuxAccessibility = OnDemand<AtSpi>;

export function linuxAccessibility(environment: NodeJS.ProcessEnv): LinuxAccessibility {
  return accessibilityOnDemand(async () => new (await import('./atspi/service.ts')).AtSpi(environment));
}
