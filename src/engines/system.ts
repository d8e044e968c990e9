import { DaError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Engine } from '../desktop/engine.ts';
import { withCaptureBackend } from './fallback-capture.ts';
import { connectHeadless } from './linux/headless.ts';
import { connectToSession } from './linux/session.ts';
import { connectX11 } from './x11/engine.ts';

/** Connects to this machine's own desktop. */
export async function connectSystem(settings: Settings, log: Log): Promise<Engine> {
  if (process.platform !== 'linux') {
    throw new DaError('UNSUPPORTED', `there is no engine for ${process.platform}`, 'Run the server on Linux.');
  }
  const engine = settings.headless
    ? await connectHeadless(settings.headless, process.env, connectX11, log)
    : await connectToSession(process.env, connectX11);
  return withCaptureBackend(engine, settings.screenshotBackend, log);
}
