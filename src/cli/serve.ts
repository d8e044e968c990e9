import type { ReadAsset } from '../base/assets.ts';
import { createLog } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import { serveOverStdio } from '../server/stdio.ts';
import { assemble } from './assemble.ts';
import { closeBeforeExit } from './shutdown.ts';

export async function serve(settings: Settings, readAsset: ReadAsset): Promise<number> {
  const log = createLog(settings.log);
  const pipeline = assemble(settings, readAsset, log);
  closeBeforeExit(pipeline, log);
  await (settings.transport === 'http'
    ? (await import('../server/http.ts')).serveOverHttp(pipeline, settings, log)
    : serveOverStdio(pipeline, log));
  await pipeline.close();
  return 0;
}
