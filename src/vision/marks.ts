import type { Rect, Size } from '../base/geometry.ts';
import { type Picture, resized } from './picture.ts';

export interface Mark {
  /** Letters and digits. */
  readonly label: string;
  readonly box: Rect;
}

const LABEL_HEIGHT = 11;
const LETTER_WIDTH = 6.2;
const COLOURS = ['#d7005f', '#005fd7', '#007a33', '#8a3ffc'];

function drawn({ label, box: { x, y, width, height } }: Mark, index: number): string {
  const colour = COLOURS[index % COLOURS.length];
  const top = Math.max(0, y - (height < 30 ? LABEL_HEIGHT - 3 : 0));
  const length = label.length * LETTER_WIDTH;
  return (
    `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="${colour}"/>` +
    `<rect x="${x}" y="${top}" width="${length + 2}" height="${LABEL_HEIGHT}" fill="${colour}"/>` +
    `<text x="${x + 1}" y="${top + 9}">${label}</text>`
  );
}

/** The picture at a size, with labelled boxes given in that size's pixels. */
export async function withMarks(picture: Picture, size: Size, marks: readonly Mark[]): Promise<Picture> {
  const svg = `<svg width="${size.width}" height="${size.height}" font-family="monospace" font-size="10" font-weight="bold" fill="#fff">${marks.map(drawn).join('')}</svg>`;
  const image = (await resized(picture, size)).composite([{ input: Buffer.from(svg) }]);
  return { ...size, rgb: await image.removeAlpha().raw().toBuffer() };
}
