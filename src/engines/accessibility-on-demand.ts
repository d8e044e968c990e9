import type { Accessibility } from '../desktop/accessibility.ts';

export interface OnDemand<Service> extends Required<Omit<Accessibility, 'search' | 'options'>> {
  service(): Promise<Service>;
  close(): Promise<void>;
}

/** A system's accessibility client is large, so it loads on first use. */
export function accessibilityOnDemand<
  Service extends Required<Omit<Accessibility, 'search' | 'options'>> & { close(): unknown },
>(start: () => Promise<Service>): OnDemand<Service> {
  let started: Promise<Service> | undefined;
  function service(): Promise<Service> {
    started ??= start();
    return started;
  }
  return {
    service,
    describe: async () => (await service()).describe(),
    read: async (...args) => (await service()).read(...args),
    inspect: async (...args) => (await service()).inspect(...args),
    isCovered: async (...args) => (await service()).isCovered(...args),
    perform: async (...args) => (await service()).perform(...args),
    setValue: async (...args) => (await service()).setValue(...args),
    close: async () => void (await (await started?.catch(() => undefined))?.close()),
  };
}
