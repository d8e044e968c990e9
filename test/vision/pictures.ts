// The reader with real workers, on pictures in place of a screen.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { decodePicture, toFrame } from '../../src/vision/picture.ts';
import { ScreenReader } from '../../src/vision/reader.ts';

export function startReader(options = {}) {
  const assets = [];
  const readAsset = (name) => {
    assets.push(name);
    return readFileSync(`dist/package/assets/${name}`);
  };
  const reader = new ScreenReader({ readAsset, packs: {}, log: () => undefined, ...options });
  onTestFinished(() => reader.close());
  async function read(file, request = {}, use = (reading) => reading.elements()) {
    const picture = await decodePicture(file);
    const area = { x: 0, y: 0, width: picture.width, height: picture.height };
    const capture = async (_, show) => show(toFrame(picture, area));
    return reader.read({ areas: [area], capture, signal: new AbortController().signal, ...request }, use);
  }
  return { read, packsLoaded: () => assets.flatMap((name) => /^(\w+)\.traineddata\.br$/.exec(name)?.[1] ?? []) };
}

export function labelledPictures(name) {
  const folder = join(import.meta.dirname, '../screens', name);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.png'))
    .map((file) => ({
      name: file,
      picture: readFileSync(join(folder, file)),
      labels: JSON.parse(readFileSync(join(folder, file.replace(/png$/, 'json')), 'utf8')),
    }));
}

export function drawing(shapes, background = '#fff') {
  const svg = `<svg width="600" height="400" font-family="DejaVu Sans" font-size="14"><rect width="100%" height="100%" fill="${background}"/>${shapes}</svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}
