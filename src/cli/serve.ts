import { assemble } from '../app/assemble.ts';
import type { ReadAsset } from '../base/assets.ts';
import { exitCodeOf, messageOf } from '../base/errors.ts';
import { createLog, type Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import { isUnsafeTransport, requireSafeTransport } from '../server/address.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { serveOverStdio } from '../server/stdio.ts';
import { closeBeforeExit } from './shutdown.ts';

async function checkTransport(settings: Settings, log: Log): Promise<void> {
  if (!isUnsafeTransport(settings)) return;
  const [{ Service }, { ownCommand }] = await Promise.all([
    import('../install/service/service.ts'),
    import('../install/self.ts'),
  ]);
  // A stored service definition may lack the flag. The user chose its address, and nobody would see it fail to start.
  if (!new Service().runs([...ownCommand(), ...process.argv.slice(2)])) requireSafeTransport(settings);
  log(
    'warn',
    'Without TLS, others on the network can read the token and the screen. Use an SSH tunnel, or --tls-cert.',
  );
}

async function serveOverHttp(pipeline: Pipeline, settings: Settings, log: Log): Promise<void> {
  await checkTransport(settings, log);
  const server = new (await import('../server/http.ts')).HttpServer(pipeline, settings, log);
  closeBeforeExit(pipeline, log, () => server.drain());
  await server.run();
}

export async function servePipeline(pipeline: Pipeline, settings: Settings, log: Log): Promise<void> {
  try {
    if (settings.transport === 'http') return await serveOverHttp(pipeline, settings, log);
    closeBeforeExit(pipeline, log);
    await serveOverStdio(pipeline, log);
  } finally {
    await pipeline.close();
  }
}

export async function serve(settings: Settings, readAsset: ReadAsset): Promise<number> {
  const log = createLog(settings.log, settings.logFormat);
  try {
    await servePipeline(assemble(settings, readAsset, log), settings, log);
    return 0;
  } catch (error) {
    if (settings.logFormat === 'text') throw error;
    log('error', messageOf(error));
    return exitCodeOf(error);
  }
}
