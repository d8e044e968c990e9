// Desktop icons with captions, drawn over the wallpapers given, in the manner of Windows, macOS and Xfce.
// node scripts/screens/desktop-screens.ts FOLDER FIRST_SEED WALLPAPER...
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import sharp from 'sharp';
import type { Labels } from './labels.ts';
import { Random } from './random.ts';

const SIZE = { width: 1280, height: 720 };
const STYLES = [
  { font: 'font-family="Noto Sans" font-size="12"', shadow: 'dx="1" dy="1" stdDeviation="1"' },
  {
    font: 'font-family="Liberation Sans" font-size="12" font-weight="bold"',
    shadow: 'dx="0" dy="1" stdDeviation="1.5"',
  },
  { font: 'font-family="DejaVu Sans" font-size="13"', shadow: 'dx="1" dy="1" stdDeviation="0.1"' },
];

async function makeDesktopScreen(folder: string, seed: number, wallpaper: string): Promise<void> {
  const random = new Random(seed);
  const { font, shadow } = STYLES[seed % STYLES.length];
  const icons = Array.from({ length: 15 }, (_, at) => ({
    text: random.phrase(1) + random.pick(['', '', '.pdf', ' 2']),
    x: 110 + (at % 5) * 260,
    y: 120 + Math.floor(at / 5) * 230,
  }));
  const shapes = icons.map(
    ({ text, x, y }) =>
      `<path d="M${x - 22} ${y - 56}h16l5 5h23v33h-44z" fill="#f4c64e" stroke="#b98a1c"/><text x="${x}" y="${y}" filter="url(#s)">${text}</text>`,
  );
  const filter = `<filter id="s" y="-50%" height="200%"><feDropShadow ${shadow}/><feDropShadow ${shadow} flood-opacity="0.6"/></filter>`;
  const svg = `<svg width="${SIZE.width}" height="${SIZE.height}" ${font} fill="#fff" text-anchor="middle">${filter}${shapes.join('')}</svg>`;
  await sharp(wallpaper)
    .resize(SIZE)
    .composite([{ input: Buffer.from(svg) }])
    .toFile(`${folder}/desktop-${seed}.png`);
  const labels: Labels = {
    source: `Generated captions over ${basename(wallpaper)}`,
    targets: icons.map(({ text, x, y }) => ({ text, box: [x - 50, y - 14, 100, 20], kind: 'other' })),
  };
  writeFileSync(`${folder}/desktop-${seed}.json`, JSON.stringify(labels));
}

const [folder, first, ...wallpapers] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const [at, wallpaper] of wallpapers.entries()) await makeDesktopScreen(folder, Number(first) + at, wallpaper);
