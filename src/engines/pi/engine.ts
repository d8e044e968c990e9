import type { Engine } from '../../desktop/engine.ts';
import { piAccessibility } from './accessibility.ts';
import type { PiLoader } from './backend.ts';
import { Bridge, fromBackend } from './bridge.ts';
import { piKeyboard, piPointer } from './input.ts';
import { piScreen } from './screen.ts';

export async function connectPi(load: PiLoader): Promise<Engine> {
  const backend = await fromBackend(load);
  // Without a user interface to ask in, it reports a missing permission as an error.
  await fromBackend(() => backend.ensureReady({ hasUI: false, cwd: process.cwd() }, { lastPermissionCheckAt: 0 }));
  const bridge = new Bridge(backend);
  return {
    id: `pi ${backend.name}`,
    screen: piScreen(bridge),
    pointer: piPointer(bridge),
    keyboard: piKeyboard(bridge),
    windows: {
      list: async () => (await bridge.roots()).filter(({ isPopup }) => !isPopup),
      popups: async () => (await bridge.roots()).filter(({ isPopup, isVisible }) => isPopup && isVisible),
      async activate(id) {
        const root = (await bridge.roots()).find((candidate) => candidate.id === id);
        if (root) await fromBackend(() => backend.focusWindow(root.target));
      },
    },
    accessibility: piAccessibility(bridge),
    isAlive: () => true,
    async close() {
      await backend.shutdown?.();
    },
  };
}
