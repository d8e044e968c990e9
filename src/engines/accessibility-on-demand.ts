import type { Accessibility } from '../desktop/accessibility.ts';

type Extra = 'search' | 'options' | 'readAll' | 'unopened';
/** What every system's service offers. The rest it may leave out. */
export type AccessibilityService = Required<Omit<Accessibility, Extra>> & Pick<Accessibility, Extra>;

export interface OnDemand<Service> extends Required<Accessibility> {
  service(): Promise<Service>;
  close(): Promise<void>;
}

/** A system's accessibility client is large, so it loads on first use. After a failed load, the next call tries again. */
export function accessibilityOnDemand<Service extends AccessibilityService & { close(): unknown }>(
  start: () => Promise<Service>,
): OnDemand<Service> {
  let started: Promise<Service> | undefined;
  function service(): Promise<Service> {
    started ??= start().catch((error: unknown) => {
      started = undefined;
      throw error;
    });
    return started;
  }
  return {
    service,
    describe: async () => (await service()).describe(),
    read: async (...args) => (await service()).read(...args),
    search: async (...args) => (await service()).search?.(...args) ?? [],
    readAll: async (...args) => (await service()).readAll?.(...args),
    unopened: async (...args) => (await service()).unopened?.(...args) ?? [],
    options: async (...args) => (await service()).options?.(...args),
    inspect: async (...args) => (await service()).inspect(...args),
    isCovered: async (...args) => (await service()).isCovered(...args),
    perform: async (...args) => (await service()).perform(...args),
    setValue: async (...args) => (await service()).setValue(...args),
    close: async () => void (await (await started?.catch(() => undefined))?.close()),
  };
}
