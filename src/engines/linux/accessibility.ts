import type { Accessibility } from '../../desktop/accessibility.ts';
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

export interface LinuxAccessibility extends Required<Accessibility> {
  service(): Promise<AtSpi>;
  close(): void;
}

/** AT-SPI, loaded on first use. */
export function linuxAccessibility(environment: NodeJS.ProcessEnv): LinuxAccessibility {
  let loading: Promise<AtSpi> | undefined;
  const service = (): Promise<AtSpi> => {
    loading ??= import('./atspi/service.ts').then(({ AtSpi }) => new AtSpi(environment));
    return loading;
  };
  return {
    service,
    describe: async () => (await service()).describe(),
    read: async (...args) => (await service()).read(...args),
    inspect: async (...args) => (await service()).inspect(...args),
    isCovered: async (...args) => (await service()).isCovered(...args),
    perform: async (...args) => (await service()).perform(...args),
    setValue: async (...args) => (await service()).setValue(...args),
    close: () => void loading?.then(({ registry }) => registry.close()),
  };
}
