import { progress } from '@clack/prompts';
import type { Settings } from '../base/settings.ts';
import type { Transfer } from '../install/download.ts';

const BAR_STEPS = 100;

/** Downloads show a bar where there is a terminal to show it on. */
export async function withTransfer<T>(
  { stallSeconds }: Settings,
  work: (transfer: Transfer) => Promise<T>,
): Promise<T> {
  let bar: ReturnType<typeof progress> | undefined;
  let shown = 0;
  const finish = (): void => {
    bar?.stop(shown === BAR_STEPS ? 'Downloaded' : 'Stopped');
    bar = undefined;
    shown = 0;
  };
  const onProgress = (bytes: number, total: number): void => {
    if (!bar) {
      bar = progress({ max: BAR_STEPS });
      bar.start('Downloading');
    }
    const step = total && Math.floor((BAR_STEPS * bytes) / total);
    bar.advance(step - shown, `${(bytes / 2 ** 20).toFixed(0)} MB`);
    shown = step;
    if (bytes === total) finish();
  };
  return work({ stallMs: stallSeconds * 1000, onProgress: process.stdout.isTTY ? onProgress : undefined }).finally(
    finish,
  );
}
