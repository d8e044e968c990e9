import type { Accessibility } from '../../../desktop/accessibility.ts';
import type { Access } from '../access.ts';
import type { Win32 } from '../win32.ts';
import type { Service } from './service.ts';

/** Loads COM and its clients on first use. */
export function windowsAccessibility(api: Win32, access: Access): Accessibility & { close(): Promise<void> } {
  let started: Promise<Service> | undefined;
  function service(): Promise<Service> {
    started ??= import('./service.ts').then(({ Service }) => Service.start(api, access));
    return started;
  }
  return {
    describe: async () => (await service()).describe(),
    read: async (...args) => (await service()).read(...args),
    inspect: async (...args) => (await service()).inspect(...args),
    isCovered: async (...args) => (await service()).isCovered(...args),
    perform: async (...args) => (await service()).perform(...args),
    setValue: async (...args) => (await service()).setValue(...args),
    close: async () => (await started?.catch(() => undefined))?.close(),
  };
}
