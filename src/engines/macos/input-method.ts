import { setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Frameworks } from './frameworks.ts';
import { Pool, pumpRunLoop } from './objects.ts';

/** Nothing tells when the program in front has heard of a switch, or has read the last key. */
const SETTLE_MS = 150;

/** An input method, as for Chinese or Japanese, would turn typed letters into other text. So it is set aside. */
export function withoutInputMethod(api: Frameworks, type: () => Promise<void>): Promise<void> {
  pumpRunLoop(api);
  return Pool.during(api, async (pool) => {
    const current = pool.adopt(api.TISCopyCurrentKeyboardInputSource());
    const layout = pool.adopt(api.TISCopyCurrentKeyboardLayoutInputSource());
    const latin = pool.adopt(api.TISCopyCurrentASCIICapableKeyboardInputSource());
    if (!current || [layout, latin].some((plain) => plain && api.CFEqual(current, plain))) return type();
    if (!latin || api.TISSelectInputSource(latin) !== 0) {
      throw new DaError(
        'UNSUPPORTED',
        'an input method would change the text, and there is no plain layout to switch to, so nothing was typed',
        'Ask the user to add ABC in System Settings > Keyboard > Input Sources.',
      );
    }
    try {
      await sleep(SETTLE_MS);
      await type();
    } finally {
      await sleep(SETTLE_MS);
      api.TISSelectInputSource(current);
    }
  });
}
