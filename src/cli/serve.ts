import { assemble } from '../app/assemble.ts';
import type { ReadAsset } from '../base/assets.ts';
import { createLog, type Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { serveOverStdio } from '../server/stdio.ts';
import { closeBeforeExit } from './shutdown.ts';

export async function servePipeline(pipeline: Pipeline, settings: Settings, log: Log): Promise<void> {
  closeBeforeExit(pipeline, log);
  await (settings.transport === 'http'
    ? (await import('../server/http.ts')).serveOverHttp(pipeline, settings, log)
    : serveOverStdio(pipeline, log));
  await pipeline.close();
}

export async function serve(settings: Settings, readAsset: ReadAsset): Promise<number> {
  const log = createLog(settings.log);
  await servePipeline(assemble(settings, readAsset, log), settings, log);
  return 0;
}
