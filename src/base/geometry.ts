export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Point, Size {}

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;
export const centerOf = (rect: Rect): Point => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function fromEdges(left: number, top: number, rightEdge: number, bottomEdge: number): Rect {
  return { x: left, y: top, width: rightEdge - left, height: bottomEdge - top };
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x < right(rect) && y >= rect.y && y < bottom(rect);
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const rect = fromEdges(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(right(a), right(b)),
    Math.min(bottom(a), bottom(b)),
  );
  return rect.width > 0 && rect.height > 0 ? rect : undefined;
}

export function union(rects: readonly Rect[]): Rect {
  return rects.reduce((a, b) =>
    fromEdges(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(right(a), right(b)), Math.max(bottom(a), bottom(b))),
  );
}

export function moved(rect: Rect, dx: number, dy: number): Rect {
  return { x: rect.x + dx, y: rect.y + dy, width: rect.width, height: rect.height };
}

export function sameRect(a: Rect, b: Rect): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

/** The rows that two rectangles share; negative for the gap between them. */
export const sharedRows = (a: Rect, b: Rect): number => Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y);

/** The columns that two rectangles share; negative for the gap between them. */
export const sharedColumns = (a: Rect, b: Rect): number => Math.min(right(a), right(b)) - Math.max(a.x, b.x);

export const describeRect = ({ x, y, width, height }: Rect): string => `${width}x${height} at ${x},${y}`;

export const areaOf = ({ width, height }: Size): number => width * height;

export function grown(rect: Rect, by: number): Rect {
  return fromEdges(rect.x - by, rect.y - by, right(rect) + by, bottom(rect) + by);
}
