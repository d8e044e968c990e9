// What UI Automation and MSAA each provide. Elements last as long as the scope that found them.
import type { Point, Rect } from '../../../base/geometry.ts';
import type { ControlAction, Role, State } from '../../../desktop/accessibility.ts';
import { Ole } from '../com/constants.ts';
import type { ComScope } from '../com/scope.ts';

export interface Facts {
  /** Empty if there is no way to find the element again. */
  readonly key: string;
  /** The window that it is, or 0. */
  readonly window: number;
  /** `ignored` holds for its parts too. */
  readonly role: Role | 'ignored';
  readonly name: string;
  readonly states: readonly State[];
  readonly area: Rect;
  readonly isHidden: boolean;
  readonly scrolls: boolean;
}

export interface Element extends Facts {
  children(): AsyncIterable<Element>;
  value(): Promise<string | undefined>;
  perform(action: ControlAction): Promise<boolean>;
  setValue(value: string): Promise<boolean>;
}

export interface Source {
  /** Says what answers, or throws. */
  describe(com: ComScope): Promise<string>;
  /** The element of a top-level window. */
  root(com: ComScope, window: number): Promise<Element | undefined>;
  /** From the window's element down to the one with this key. Empty if there is none. */
  pathTo(com: ComScope, window: number, key: string): Promise<Element[]>;
  /** The keys from the window's element down to what shows at the point. Empty if that is in another window. */
  keysAt(com: ComScope, window: number, point: Point): Promise<string[]>;
}

export const statesWhere = (holds: Partial<Record<State, unknown>>): State[] =>
  (Object.keys(holds) as State[]).filter((state) => holds[state]);

const REFUSALS: readonly number[] = [
  Ole.S_FALSE,
  Ole.E_NOTIMPL,
  Ole.E_INVALIDARG,
  Ole.DISP_E_MEMBERNOTFOUND,
  Ole.UIA_E_ELEMENTNOTENABLED,
  Ole.UIA_E_NOTSUPPORTED,
  Ole.UIA_E_INVALIDOPERATION,
];

/** A press that closes its window or opens a dialog can fail after it has worked, and must not be made again. */
export const mayHavePressed = (status: number): boolean => !REFUSALS.includes(status);

/** For what is harmless to repeat with real input. */
export const hasWorked = (status: number): boolean => status === Ole.S_OK;
