import { DaError } from '../../base/errors.ts';
import { bytesOf, type Frame } from '../../base/frame.ts';
import { intersection, type Rect, type Size } from '../../base/geometry.ts';

/** The size of a little-endian pixel, and where the top eight bits of each colour start in it. */
export interface PixelLayout {
  readonly bytes: 3 | 4;
  readonly shifts: readonly [red: number, green: number, blue: number];
}

export const XRGB: PixelLayout = { bytes: 4, shifts: [16, 8, 0] };
export const XBGR: PixelLayout = { bytes: 4, shifts: [0, 8, 16] };

/** An output's pixels as the compositor hands them over. */
export interface Image extends Size {
  readonly bytes: Buffer;
  readonly stride: number;
  readonly layout: PixelLayout;
  /** The rotation and mirroring, numbered as Wayland does for outputs. */
  readonly transform: number;
  readonly isBottomUp: boolean;
}

/** For each transform, the steps through the image's columns and rows for one step right and one step down. */
const STEPS = [
  [1, 0, 0, 1],
  [0, -1, 1, 0],
  [-1, 0, 0, -1],
  [0, 1, -1, 0],
  [-1, 0, 0, 1],
  [0, 1, 1, 0],
  [1, 0, 0, -1],
  [0, -1, -1, 0],
];

/** Copies what a frame needs from the image of the output that lies at `area`. */
export function drawImage(image: Image, area: Rect, frame: Frame): void {
  const { bytes, width, height, layout, isBottomUp } = image;
  const [uprightWidth, uprightHeight] = image.transform % 2 ? [height, width] : [width, height];
  if (uprightWidth !== area.width || uprightHeight !== area.height)
    throw new DaError('STALE', 'the screen changed its size during the capture', 'Call again.');
  const part = intersection(area, frame.area);
  if (!part) return;

  const [columnsRight, rowsRight, columnsDown, rowsDown] = STEPS[image.transform];
  const rowStep = isBottomUp ? -image.stride : image.stride;
  const stepRight = columnsRight * layout.bytes + rowsRight * rowStep;
  const stepDown = columnsDown * layout.bytes + rowsDown * rowStep;
  const corner =
    (columnsRight + columnsDown < 0 ? (width - 1) * layout.bytes : 0) +
    ((rowsRight + rowsDown) * rowStep < 0 ? (height - 1) * image.stride : 0);
  const target = bytesOf(frame.pixels);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let y = part.y; y < part.y + part.height; y++) {
    const from = corner + (part.x - area.x) * stepRight + (y - area.y) * stepDown;
    const to = (y - frame.area.y) * frame.area.width + part.x - frame.area.x;
    if (layout === XRGB && stepRight === 4) bytes.copy(target, to * 4, from, from + part.width * 4);
    else convertRow(view, from, stepRight, layout, frame.pixels.subarray(to, to + part.width));
  }
}

function convertRow(source: DataView, from: number, step: number, layout: PixelLayout, row: Uint32Array): void {
  const [red, green, blue] = layout.shifts;
  const isWhole = layout.bytes === 4;
  for (let x = 0, at = from; x < row.length; x++, at += step) {
    const pixel = isWhole ? source.getUint32(at, true) : source.getUint16(at, true) | (source.getUint8(at + 2) << 16);
    row[x] = (((pixel >> red) & 0xff) << 16) | (((pixel >> green) & 0xff) << 8) | ((pixel >> blue) & 0xff);
  }
}
