// What can be asked of the script that runs in a page. Areas are physical pixels of the viewport.
import type { Point, Size } from '../../base/geometry.ts';
import type { Ancestor, Control, ControlAction, Tree } from '../../desktop/accessibility.ts';
import type { Match, Matches, Query, Selection } from '../../desktop/webview.ts';

export interface View extends Size {
  /** Physical pixels in one CSS pixel. */
  readonly scale: number;
  readonly title: string;
  readonly url: string;
}

export interface Refusal {
  readonly refusal: 'invalid' | 'missing' | 'hidden' | 'several' | 'disabled' | 'covered' | 'uneditable';
  readonly detail?: string;
}

export interface Reached extends Match {
  /** How many elements the selector matches. */
  readonly among: number;
}

export interface ScriptedClick {
  /** In CSS pixels. */
  readonly point: Point;
  /** As in `MouseEvent`. */
  readonly button: number;
  readonly count: number;
  readonly modifiers: Readonly<Record<'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey', boolean>>;
}

export interface Container extends Ancestor {
  /** The index of the container around it, or -1. */
  readonly parent: number;
}

export interface PageControl extends Omit<Control, 'ancestors'> {
  /** The index of the innermost container around it, or -1. */
  readonly container: number;
}

export interface PageTree {
  readonly controls: readonly PageControl[];
  readonly covered?: readonly PageControl[];
  readonly containers: readonly Container[];
  readonly gap?: Tree['gap'];
}

export interface PageScript {
  view(): View;
  read(withValues: boolean): PageTree;
  /** The controls out of view too. */
  readEverywhere(withValues: boolean): PageTree;
  /** All the text of the page or of one element, without places. */
  readDocument(id: string | null, withValues: boolean): PageTree | null;
  options(id: string): string[] | null;
  inspect(id: string): PageTree | null;
  isCovered(id: string, point: Point): boolean;
  perform(id: string, action: ControlAction): boolean;
  /** For a select that lacks the option, some of those that it has. */
  setValue(id: string, value: string): boolean | string[];
  /** Puts text in at the caret. False if the focus is on nothing that takes it. */
  insert(text: string): boolean;
  click(click: ScriptedClick): null;
  query(query: Query): Matches | Refusal;
  /** Brings the element into view, and checks that a click would reach it. */
  reach(selection: Selection): Reached | Refusal;
  edit(selection: Selection, clear: boolean): Match | Refusal;
}

export type Ask = <Name extends keyof PageScript>(
  name: Name,
  ...args: Parameters<PageScript[Name]>
) => Promise<ReturnType<PageScript[Name]>>;
