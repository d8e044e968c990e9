import { bottom, fromEdges, type Rect, right } from '../../base/geometry.ts';

/** Marked pixels that touch, corners included. */
export interface Blob {
  readonly box: Rect;
  readonly pixels: number;
  /** Where each of its rows starts and ends, from the top. */
  readonly rows: readonly { readonly left: number; readonly right: number }[];
}

/** For small areas, such as an arrow button. They come in the order of their first pixels. */
export function blobsIn(area: Rect, isMarked: (x: number, y: number) => boolean): Blob[] {
  // A blank border saves checking the bounds.
  const stride = area.width + 2;
  const marks = new Uint8Array(Math.max(0, stride * (area.height + 2)));
  for (let y = area.y; y < bottom(area); y++) {
    const row = (y - area.y + 1) * stride + 1 - area.x;
    for (let x = area.x; x < right(area); x++) if (isMarked(x, y)) marks[row + x] = 1;
  }
  const neighbours = [-1, 1, stride - 1, stride, stride + 1, -stride - 1, -stride, 1 - stride];
  const blobs: Blob[] = [];
  for (let first = marks.indexOf(1); first >= 0; first = marks.indexOf(1, first)) {
    const top = Math.floor(first / stride);
    const rows: { left: number; right: number }[] = [];
    const members = [first];
    marks[first] = 0;
    for (const at of members) {
      const x = area.x + (at % stride) - 1;
      const index = Math.floor(at / stride) - top;
      rows[index] ??= { left: x, right: x + 1 };
      rows[index].left = Math.min(rows[index].left, x);
      rows[index].right = Math.max(rows[index].right, x + 1);
      for (const offset of neighbours) {
        if (marks[at + offset]) members.push(at + offset);
        marks[at + offset] = 0;
      }
    }
    const y = area.y + top - 1;
    const left = Math.min(...rows.map((row) => row.left));
    const box = fromEdges(left, y, Math.max(...rows.map((row) => row.right)), y + rows.length);
    blobs.push({ box, pixels: members.length, rows });
  }
  return blobs;
}
