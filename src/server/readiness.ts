import { within } from '../base/async.ts';
import type { Desktop } from '../desktop/desktop.ts';

const ANSWER_TIMEOUT_MS = 2000;

/** Makes a probe that is true only while the desktop answers. A probe that finds it dead also has it replaced. */
export function desktopProbe(desktop: Desktop): () => Promise<boolean> {
  async function ask(): Promise<boolean> {
    const engine = await within(0, desktop.engine());
    await engine?.screen.displays();
    return engine !== undefined;
  }
  // Anyone may probe, so probes share one question and never pile up behind a desktop that hangs.
  let asking: Promise<boolean> | undefined;
  return async () => {
    asking ??= ask()
      .catch(() => false)
      .finally(() => {
        asking = undefined;
      });
    return (await within(ANSWER_TIMEOUT_MS, asking)) ?? false;
  };
}
