import { stringVariable, wrap } from './foundation.ts';
import { contentOf, create, library, memory, put } from './runtime.ts';
import { windowsOf, world } from './world.ts';

const flat = ({ origin, size }) => ({ ...origin, ...size });
const nested = ({ x, y, width, height }) => ({ origin: { x, y }, size: { width, height } });
const display = (id) => world.displays.find((found) => found.id === id);
const mayRecord = () => world.granted.includes('Screen Recording');

function surfaces() {
  const windows = world.apps.flatMap((app) =>
    windowsOf(app).map((window) => ({
      ...window,
      pid: app.pid,
      app: app.AXTitle,
      isHidden: window.isClosed || window.AXMinimized || app.AXHidden,
    })),
  );
  return [...world.overlays, ...windows];
}

function infoOf({ id, pid, app, AXTitle, level = 0, frame, isHidden }) {
  return {
    kCGWindowNumber: id,
    kCGWindowOwnerPID: pid,
    kCGWindowOwnerName: app,
    kCGWindowName: mayRecord() ? AXTitle : undefined,
    kCGWindowSharingState: Number(mayRecord()),
    kCGWindowLayer: level,
    kCGWindowAlpha: 1,
    kCGWindowBounds: frame,
    kCGWindowIsOnscreen: isHidden ? undefined : true,
  };
}

/** Coloured rectangles, back to front. Without the permission, there is only the wallpaper. */
function scene() {
  const windows = mayRecord() ? surfaces().filter(({ isHidden }) => !isHidden) : [];
  const all = [...world.displays.map(({ bounds, colour }) => ({ frame: bounds, colour })), ...windows.reverse()];
  return all.filter(({ colour }) => colour);
}

/** Paints the part `bounds` of a scene over `place`, whose y runs down. */
export function paint(pixels, width, place, bounds, shapes = scene()) {
  const edge = (points, axis, side, most) => {
    const part = Math.max(0, Math.min(1, (points - bounds[axis]) / bounds[side]));
    return Math.max(0, Math.min(most, Math.round(place[axis] + part * place[side])));
  };
  for (const { frame, colour } of shapes) {
    const [left, right] = [frame.x, frame.x + frame.width].map((x) => edge(x, 'x', 'width', width));
    const [top, bottom] = [frame.y, frame.y + frame.height].map((y) => edge(y, 'y', 'height', pixels.length / width));
    for (let row = top; row < bottom; row++) pixels.fill(0xff000000 + colour, row * width + left, row * width + right);
  }
}

const keys = 'Number Layer Alpha Bounds Name OwnerName OwnerPID SharingState IsOnscreen'.split(' ');

library('CoreGraphics', {
  ...Object.fromEntries(keys.map((key) => [`kCGWindow${key}`, stringVariable(`kCGWindow${key}`)])),
  kCGColorSpaceSRGB: stringVariable('kCGColorSpaceSRGB'),
  'CFDictionaryRef CGSessionCopyCurrentDictionary(void)': () => world.session && wrap(world.session),
  'bool CGPreflightScreenCaptureAccess(void)': () => mayRecord() || world.onceGranted,
  'bool CGRequestScreenCaptureAccess(void)': () => world.prompts.push('Screen Recording') < 0,
  'CGError CGGetActiveDisplayList(uint32_t, CGDirectDisplayID *, uint32_t *)': (most, ids, count) => {
    const shown = world.displays.slice(0, most);
    for (const [index, { id }] of shown.entries()) put(ids + BigInt(4 * index), 'uint32_t', id);
    put(count, 'uint32_t', shown.length);
    return 0;
  },
  'CGDirectDisplayID CGDisplayMirrorsDisplay(CGDirectDisplayID)': (id) => display(id).mirrors ?? 0,
  'CGRect CGDisplayBounds(CGDirectDisplayID)': (id) => nested(display(id).bounds),
  'double CGDisplayRotation(CGDirectDisplayID)': (id) => display(id).rotation ?? 0,
  'CGDisplayModeRef CGDisplayCopyDisplayMode(CGDirectDisplayID)': (id) => create('mode', display(id)),
  'size_t CGDisplayModeGetWidth(CGDisplayModeRef)': (mode) => contentOf(mode, 'mode').bounds.width,
  'size_t CGDisplayModeGetPixelWidth(CGDisplayModeRef)': (mode) => {
    const { bounds, scale } = contentOf(mode, 'mode');
    return bounds.width * scale;
  },
  'CFArrayRef CGWindowListCopyWindowInfo(CGWindowListOption, CGWindowID)': (option) => {
    // Only the list of those on screen has an order.
    const listed = option & 1 ? surfaces().filter(({ isHidden }) => !isHidden) : surfaces().reverse();
    return world.session && wrap(listed.map(infoOf));
  },
  'bool CGRectMakeWithDictionaryRepresentation(CFDictionaryRef, CGRect *)': (dictionary, out) => {
    const entries = Object.entries(contentOf(dictionary, 'dictionary')).map(([key, value]) => [key, contentOf(value)]);
    put(out, 'CGRect', nested(Object.fromEntries(entries)));
    return true;
  },
  'waits CGImageRef CGWindowListCreateImage(CGRect, CGWindowListOption, CGWindowID, CGWindowImageOption)': (bounds) =>
    create('image', { bounds: flat(bounds), shapes: world.givesEmptyPictures ? [] : scene() }),
  'CGColorSpaceRef CGColorSpaceCreateWithName(CFStringRef)': (name) => create('colours', contentOf(name, 'string')),
  'CGContextRef CGBitmapContextCreate(void *, size_t, size_t, size_t, size_t, CGColorSpaceRef, uint32_t)': (
    data,
    width,
    height,
    ...[bits, rowBytes, colours, format]
  ) => {
    const isArgb = bits === 8 && rowBytes === 4 * width && contentOf(colours, 'colours') && format === 0x2002;
    return isArgb ? create('context', { data, width, height }) : null;
  },
  'void CGContextSetBlendMode(CGContextRef, CGBlendMode)': (context) => void contentOf(context, 'context'),
  'waits void CGContextDrawImage(CGContextRef, CGRect, CGImageRef)': (context, rect, image) => {
    const [{ data, width, height }, { bounds, shapes }] = [contentOf(context, 'context'), contentOf(image, 'image')];
    const place = { ...flat(rect), y: height - rect.origin.y - rect.size.height };
    paint(new Uint32Array(memory(data, 4 * width * height).buffer), width, place, bounds, shapes);
  },
});
