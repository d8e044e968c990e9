// The backend knows windows but no displays, so the screen is their pictures, laid over each other on black.
import { DaError } from '../../base/errors.ts';
import { copyArea } from '../../base/frame.ts';
import { bottom, intersection, type Rect, right, sameRect } from '../../base/geometry.ts';
import type { Screen } from '../../desktop/engine.ts';
import { decodePicture, shrink, toFrame } from '../../vision/picture.ts';
import type { Bridge } from './bridge.ts';

function covers(outer: Rect, inner: Rect): boolean {
  const shared = intersection(outer, inner);
  return shared !== undefined && sameRect(shared, inner);
}

export function piScreen(bridge: Bridge): Screen {
  // It only grows, so that coordinates keep their meaning while windows come and go.
  let area: Rect = { x: 0, y: 0, width: 0, height: 0 };
  return {
    async displays() {
      const shown = (await bridge.roots()).filter(({ isVisible }) => isVisible).map((root) => root.area);
      const edge = (of: (rect: Rect) => number): number => Math.max(...[area, ...shown].map(of));
      area = { x: 0, y: 0, width: edge(right), height: edge(bottom) };
      if (area.width * area.height === 0)
        throw new DaError('NO_DISPLAY', 'the pi-computer-use backend sees no window', 'Open one.');
      return [{ name: 'windows', primary: true, area, scaleFactor: bridge.scale, rotation: 0 }];
    },
    async capture(frame) {
      const roots = (await bridge.roots()).filter(({ isVisible }) => isVisible);
      const showing = roots.filter((root, place) => {
        const part = intersection(root.area, frame.area);
        return part && !roots.slice(0, place).some((above) => covers(above.area, part));
      });
      frame.pixels.fill(0);
      for (const root of showing.toReversed()) {
        const { raw, area: place } = await bridge.look(root, true);
        const part = intersection(place, frame.area);
        if (!raw.image || !part) continue;
        const picture = await decodePicture(Buffer.from(raw.image.jpegBase64, 'base64'));
        copyArea(toFrame(await shrink(picture, { width: place.width, height: place.height }), place), frame, part);
      }
    },
  };
}
