import { constants } from 'node:os';
import type { Log } from '../base/log.ts';
import type { Pipeline } from '../server/pipeline.ts';

/** Whatever ends the process, held keys and buttons are released first. */
export function closeBeforeExit(pipeline: Pipeline, log: Log): void {
  const exit = (code: number): void => void pipeline.close().finally(() => process.exit(code));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => exit(128 + constants.signals[signal]));
  // A parent that opened Node's IPC channel, as the VS Code extension does, takes the server along however it ends.
  process.on('disconnect', () => exit(0));
  if (process.connected === false) exit(0);
  process.stderr.on('error', () => undefined);
  process.on('uncaughtException', (error) => {
    log('error', String(error.stack));
    exit(1);
  });
}
