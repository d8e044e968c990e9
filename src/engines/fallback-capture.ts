import { promisify } from 'node:util';
import { DaError, messageOf } from '../base/errors.ts';
import { copyArea, type Frame } from '../base/frame.ts';
import { intersection } from '../base/geometry.ts';
import type { Log } from '../base/log.ts';
import { withoutSecrets } from '../base/secrets.ts';
import type { Settings } from '../base/settings.ts';
import type { Display, Engine } from '../desktop/engine.ts';
import { decodePicture, toFrame } from '../vision/picture.ts';

async function pngOf(engine: Engine, { name, area }: Display, index: number): Promise<Buffer> {
  if (process.platform !== 'linux') {
    // The package starts a program with the server's whole environment, and takes no other.
    if (Object.keys(withoutSecrets(process.env)).length < Object.keys(process.env).length)
      throw new Error('it would hand the secrets to another program');
    const { default: screenshot } = await import('screenshot-desktop');
    return screenshot({ screen: process.platform === 'darwin' ? index : name, format: 'png' });
  }
  // This is the command that the package runs on Linux, where it could only capture the display in our own environment.
  const { execFile } = await import('node:child_process');
  const crop = `${area.width}x${area.height}+${area.x}+${area.y}`;
  const { stdout } = await promisify(execFile)(
    'import',
    ['-silent', '-window', 'root', '-crop', crop, '-screen', 'png:-'],
    {
      env: withoutSecrets(engine.programs?.environment ?? process.env),
      encoding: 'buffer',
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  return stdout;
}

async function captureWithPackage(engine: Engine, frame: Frame): Promise<void> {
  if (engine.id.startsWith('wayland '))
    throw new DaError(
      'UNSUPPORTED',
      'screenshot-desktop would see only the X11 programs of a Wayland desktop',
      'Unset DA_MCP_SCREENSHOT_BACKEND.',
    );
  engine.screen.checkAccess?.();
  for (const [index, display] of (await engine.screen.displays()).entries()) {
    const part = intersection(display.area, frame.area);
    if (!part) continue;
    const file = await pngOf(engine, display, index).catch((error: unknown) => {
      throw new DaError(
        'UNSUPPORTED',
        `screenshot-desktop could not capture (${messageOf(error).trim()})`,
        'It needs ImageMagick on Linux, the .NET Framework on Windows, and /usr/sbin on the PATH on macOS; install that, or set DA_MCP_SCREENSHOT_BACKEND=native.',
      );
    });
    const picture = await decodePicture(file);
    if (picture.width !== display.area.width || picture.height !== display.area.height) {
      throw new DaError(
        'UNSUPPORTED',
        `screenshot-desktop does not know the display ${display.name}`,
        'Set DA_MCP_SCREENSHOT_BACKEND=native.',
      );
    }
    copyArea(toFrame(picture, display.area), frame, part);
  }
}

/** Gives an engine the capture that the setting asks for. */
export function withCaptureBackend(engine: Engine, backend: Settings['screenshotBackend'], log: Log): Engine {
  if (backend === 'native') return engine;
  let usesPackage = backend === 'screenshot-desktop';
  async function capture(frame: Frame): Promise<void> {
    if (usesPackage) return captureWithPackage(engine, frame);
    try {
      await engine.screen.capture(frame);
    } catch (error) {
      // A refusal or a lost display would be the same for any backend.
      if (error instanceof DaError && error.code !== 'UNSUPPORTED') throw error;
      await captureWithPackage(engine, frame).catch(() => Promise.reject(error));
      log('warn', `Capturing with screenshot-desktop from now on: ${messageOf(error)}`);
      usesPackage = true;
    }
  }
  return { ...engine, screen: { ...engine.screen, capture } };
}
