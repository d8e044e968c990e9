import { DaError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Engine } from '../desktop/engine.ts';
import { withCaptureBackend } from './fallback-capture.ts';

async function connectPlatform(settings: Settings, log: Log): Promise<Engine> {
  const { headless } = settings;
  if (process.platform === 'linux') {
    const { connectX11 } = await import('./x11/engine.ts');
    if (headless) return (await import('./linux/headless.ts')).connectHeadless(headless, settings, connectX11, log);
    return (await import('./linux/session.ts')).connectToSession(process.env, {
      x11: connectX11,
      wayland: async (path, environment) => (await import('./wayland/engine.ts')).connectWayland(path, environment),
    });
  }
  // Never the real desktop, when the user asked for a private one.
  if (headless)
    throw new DaError('UNSUPPORTED', 'only Linux has private desktops', 'Start the server without --headless.');
  if (process.platform === 'win32')
    return (await import('./windows/engine.ts')).connectWindows((await import('./windows/win32.ts')).loadWin32());
  if (process.platform === 'darwin') return (await import('./macos/engine.ts')).connectMac();
  throw new DaError('UNSUPPORTED', `there is no engine for ${process.platform}`, 'Run it on Linux, Windows or macOS.');
}

/** Connects to this machine's own desktop. */
export async function connectSystem(settings: Settings, log: Log): Promise<Engine> {
  return withCaptureBackend(await connectPlatform(settings, log), settings.screenshotBackend, log);
}
