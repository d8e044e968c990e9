import type { Rect, Size } from '../../base/geometry.ts';
import { type CallView, PICTURE_HEADER_BYTES } from '../protocol.ts';
import { byId } from './dom.ts';

const MARK_MS = 4000;

export const canvas = byId<HTMLCanvasElement>('canvas');
const context = canvas.getContext('2d', { alpha: false });
let drawing: Promise<unknown> = Promise.resolve();
let markTimer: number | undefined;

/** Runs after all that was asked for before, so that pictures land in the order in which they came. */
export function afterDrawing(step: () => unknown): void {
  drawing = drawing.then(step).catch(console.error);
}

export function resize({ width, height }: Size): void {
  afterDrawing(() => {
    Object.assign(canvas, { width, height });
    byId('screen').style.setProperty('--width', String(width));
    byId('screen').style.setProperty('--height', String(height));
  });
}

export function draw(message: ArrayBuffer): void {
  const header = new DataView(message);
  const decoding = createImageBitmap(new Blob([message.slice(PICTURE_HEADER_BYTES)]));
  afterDrawing(async () => {
    const picture = await decoding;
    context?.drawImage(picture, header.getUint16(0), header.getUint16(2));
    picture.close();
  });
}

function place(mark: HTMLElement, area: Partial<Rect> | undefined): void {
  const share = (value: number | undefined, whole: number): string =>
    value === undefined ? '' : `${(100 * value) / whole}%`;
  mark.hidden = area === undefined;
  Object.assign(mark.style, {
    left: share(area?.x, canvas.width),
    top: share(area?.y, canvas.height),
    width: share(area?.width, canvas.width),
    height: share(area?.height, canvas.height),
  });
}

/** Marks what the agent aims at for a moment. Without a target, it removes the mark. */
export function markTarget(target?: CallView['target']): void {
  place(byId('target-box'), target?.box);
  place(byId('target-point'), target?.point);
  window.clearTimeout(markTimer);
  if (target) markTimer = window.setTimeout(markTarget, MARK_MS);
}
