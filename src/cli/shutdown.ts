import { constants } from 'node:os';
import { within } from '../base/async.ts';
import type { Log } from '../base/log.ts';
import type { Pipeline } from '../server/pipeline.ts';

/** With the shutdown that follows, this fits the 30 s that Kubernetes allows by default. */
const DRAIN_TIMEOUT_MS = 25_000;

/**
 * Whatever ends the process, held keys and buttons are released first. Given `drain`, the first SIGTERM waits for it,
 * so that the calls under way can finish.
 */
export function closeBeforeExit(pipeline: Pipeline, log: Log, drain?: () => Promise<void>): void {
  const exit = (code: number): void => void pipeline.close().finally(() => process.exit(code));
  let isDraining = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, async () => {
      if (signal === 'SIGTERM' && drain && !isDraining) {
        isDraining = true;
        log('info', 'Stopping once the calls under way have finished.');
        await within(DRAIN_TIMEOUT_MS, drain());
      }
      exit(128 + constants.signals[signal]);
    });
  }
  // A parent that opened Node's IPC channel, as the VS Code extension does, takes the server along however it ends.
  process.on('disconnect', () => exit(0));
  if (process.connected === false) exit(0);
  process.stderr.on('error', () => undefined);
  process.on('uncaughtException', (error) => {
    log('error', String(error.stack));
    exit(1);
  });
}
