import { Serial, within } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Frame } from '../../base/frame.ts';
import { bottom, fromEdges, intersection, moved, type Rect, right } from '../../base/geometry.ts';
import type { Screen } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Arrangement, type Monitor } from './arrangement.ts';
import { Mac } from './constants.ts';
import type { Frameworks, Ref } from './frameworks.ts';
import { Pool } from './objects.ts';

/** Since macOS 15 a capture goes through a service that can stall for half a minute. */
const CAPTURE_LIMIT_MS = 5000;
const ARGB = Mac.kCGImageAlphaPremultipliedFirst | Mac.kCGBitmapByteOrder32Little;

/** The whole points around some of a display's pixels. */
function pointsAround(part: Rect, { area, bounds, scaleFactor }: Monitor): Rect {
  const inner = moved(part, -area.x, -area.y);
  const [left, top] = [inner.x, inner.y].map((pixels) => Math.floor(pixels / scaleFactor));
  const [rightEdge, bottomEdge] = [right(inner), bottom(inner)].map((pixels) => Math.ceil(pixels / scaleFactor));
  return moved(fromEdges(left, top, rightEdge, bottomEdge), bounds.x, bounds.y);
}

/** UNSUPPORTED lets screenshot-desktop take over. */
const noPicture = (): DaError =>
  new DaError('UNSUPPORTED', 'macOS gave no picture', 'Set DA_MCP_SCREENSHOT_BACKEND=screenshot-desktop.');

async function captureImage(pool: Pool, bounds: Rect): Promise<Ref> {
  const { api } = pool;
  const pending = api.CGWindowListCreateImage.offThread(
    bounds,
    Mac.kCGWindowListOptionOnScreenOnly,
    Mac.kCGNullWindowID,
    Mac.kCGWindowImageBestResolution,
  );
  const image = await within(CAPTURE_LIMIT_MS, pending);
  if (image) return pool.own(image);
  void pending.then((late) => late && api.CFRelease(late));
  throw noPicture();
}

async function capture(pool: Pool, { area, pixels }: Frame): Promise<void> {
  const { api } = pool;
  const arrangement = Arrangement.read(api);
  // Drawing converts from the display's colours, so that a pixel has the value that its program asked for.
  const colours = pool.own(api.CGColorSpaceCreateWithName(api.constant('kCGColorSpaceSRGB')));
  const context = pool.own(
    api.CGBitmapContextCreate(pixels, area.width, area.height, 8, 4 * area.width, colours, ARGB),
  );
  api.CGContextSetBlendMode(context, Mac.kCGBlendModeCopy);
  pixels.fill(0);
  for (const monitor of arrangement.monitors) {
    const part = intersection(monitor.area, area);
    if (!part) continue;
    const bounds = pointsAround(part, monitor);
    const shown = arrangement.toArea(bounds, monitor);
    // A context's y runs upwards.
    const place = { ...shown, x: shown.x - area.x, y: bottom(area) - bottom(shown) };
    await api.CGContextDrawImage.offThread(context, place, await captureImage(pool, bounds));
  }
  // Where it can read nothing, macOS gives a transparent picture.
  if (!pixels.some(Boolean)) throw noPicture();
}

export function createScreen(api: Frameworks, access: Access): Screen {
  // Two captures at once can hang the window server.
  const captures = new Serial();
  return {
    displays: async () => [...Arrangement.read(api).monitors],
    checkAccess: () => access.checkCapture(),
    capture: (frame) =>
      captures.run(() => {
        access.checkCapture();
        return Pool.during(api, (pool) => capture(pool, frame));
      }),
  };
}
