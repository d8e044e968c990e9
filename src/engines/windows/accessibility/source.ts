// What UI Automation and MSAA each provide. An element lasts as long as the scope in which it was found.
import type { Point, Rect } from '../../../base/geometry.ts';
import type { Control, ControlAction, Role, State } from '../../../desktop/accessibility.ts';
import type { TreeNode } from '../../tree/source.ts';
import { Ole } from '../com/constants.ts';
import type { ComScope } from '../com/scope.ts';

export interface Facts
  extends Pick<TreeNode, 'presence' | 'kind' | 'cell'>,
    Pick<Control, 'level' | 'rowCount' | 'isVirtual'> {
  /** Finds the element again. It is empty if there is no way to. */
  readonly key: string;
  /** The window that the element is, or 0. */
  readonly window: number;
  /** The parts of an `ignored` element are ignored too. */
  readonly role: Role | 'ignored';
  readonly name: string;
  readonly states: readonly State[];
  readonly area: Rect;
  readonly scrolls: boolean;
}

export interface Element extends Facts {
  children(): AsyncIterable<Element>;
  value(): Promise<string | undefined>;
  perform(action: ControlAction): Promise<boolean>;
  setValue(value: string): Promise<boolean>;
}

export interface Source {
  /** Says which accessibility API is in use, or throws if none works. */
  describe(com: ComScope): Promise<string>;
  /** The element of a window. */
  root(com: ComScope, window: number): Promise<Element | undefined>;
  /**
   * The elements from the window's down to the one with this key, or none. `hosts` are child windows that a search from
   * the window itself may not reach.
   */
  pathTo(com: ComScope, window: number, key: string, hosts: readonly number[]): Promise<Element[]>;
  /** The keys from the window's element down to what shows at the point. Empty if that is in another window. */
  keysAt(com: ComScope, window: number, point: Point): Promise<string[]>;
}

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

/** Only a plain success counts. This suits actions that can safely be repeated with real input. */
export const hasWorked = (status: number): boolean => status === Ole.S_OK;
