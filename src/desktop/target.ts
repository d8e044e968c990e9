import type { Point, Rect } from '../base/geometry.ts';
import type { Role } from './accessibility.ts';
import type { WindowInfo } from './window-info.ts';

/** What finds an element again without a ref, as the arguments of `da_element`. */
export interface Locator {
  readonly name: string;
  readonly kind: Role;
  /** A text of its row or card, where other elements have the same name. */
  readonly near?: string;
  /** Its place among those that even `near` does not tell apart. */
  readonly index?: number;
}

/** What a call acted on, in physical pixels. Keys without a field have only a window. */
export interface Target {
  readonly window?: WindowInfo;
  readonly point?: Point;
  readonly box?: Rect;
  /** All the points of a drawn stroke. */
  readonly path?: readonly Point[];
  /** Absent where the target has no name, or a point lies on nothing that the client has seen. */
  readonly locator?: Locator;
}
