// Presents elements to the tree walker that all engines share.
import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { centerOf, contains, type Rect } from '../../../base/geometry.ts';
import type { Description, TreeNode, TreeSource } from '../../tree/source.ts';
import { Win } from '../constants.ts';
import type { Win32 } from '../win32.ts';
import type { Element, Facts } from './source.ts';

/** Lists number their rows, or use the same ones again as they scroll, so there the name is part of the identity. */
const REUSED_ROLES: readonly Facts['role'][] = ['item', 'cell', 'menu-item', 'tab'];
const ROLES_WITH_VALUE: readonly Facts['role'][] = ['input', 'select', 'slider', 'progress', 'cell'];
const PASSIVE_ROLES: readonly Facts['role'][] = ['label', 'icon', 'group'];
/** After the rows in view and this many more, the rest of a list is taken to be out of view too. */
const MAX_ROWS_PAST_VIEW = 30;
/** Reading a cache never waits, so a long list would otherwise keep the event loop from running. */
const ELEMENTS_PER_TURN = 100;

export const digest = (text: string): string => hash('sha256', text).slice(0, 12);
export const idOf = ({ key, role, name }: Facts): string =>
  REUSED_ROLES.includes(role) ? `${key}#${digest(name)}` : key;
export const keyOf = (id: string): string => id.split('#', 1)[0];

export interface ElementNode extends TreeNode {
  readonly element: Element;
}

export class ElementTree implements TreeSource<ElementNode> {
  readonly #api: Win32;
  readonly #popups: readonly Rect[];
  #count = 0;

  /** `popups` are the areas of the program's open menus. */
  constructor(api: Win32, popups: readonly Rect[]) {
    this.#api = api;
    this.#popups = popups;
  }

  nodeOf(element: Element): ElementNode {
    const { role, area, presence, kind, cell, scrolls, window } = element;
    // Some toolkits keep a popup's content in their window's tree. A web page's menu is only part of the page.
    const holdsPopup =
      (role === 'menu' || (role === 'dialog' && !window)) &&
      this.#popups.some((popup) => contains(popup, centerOf(area)) && area.width <= popup.width);
    const clip = holdsPopup ? 'anywhere' : scrolls || window ? 'inside' : undefined;
    return { id: idOf(element) || `unnamed ${++this.#count}`, area, presence, kind, cell, clip, holdsPopup, element };
  }

  async *children({ element }: ElementNode, view: Rect | undefined): AsyncIterable<readonly ElementNode[]> {
    let rowsPastView = -Infinity;
    for await (const child of element.children()) {
      if (++this.#count % ELEMENTS_PER_TURN === 0) await nextTurn();
      // UI Automation puts dialogs and popups under their owner, but they are read as windows of their own.
      if (child.role === 'ignored' || this.#isTopLevel(child.window)) continue;
      yield [this.nodeOf(child)];
      if (child.kind === 'row') rowsPastView = child.presence === 'showing' ? 0 : rowsPastView + 1;
      if (view && element.scrolls && rowsPastView >= MAX_ROWS_PAST_VIEW) return;
    }
  }

  async describe({ element }: ElementNode, maxLength: number): Promise<Description | undefined> {
    const { key, role, name, states, scrolls, level, rowCount, isVirtual } = element;
    if (!key || role === 'ignored' || (PASSIVE_ROLES.includes(role) && !scrolls && name.trim() === ''))
      return undefined;
    const value = ROLES_WITH_VALUE.includes(role) ? await element.value() : undefined;
    return {
      role,
      name: name.slice(0, maxLength),
      // Programs end their lines with CR LF, and rich text fields with CR alone.
      value: value?.replace(/\r\n?/g, '\n').slice(0, maxLength),
      states,
      level,
      rowCount,
      ...(isVirtual && { isVirtual }),
    };
  }

  #isTopLevel(window: number): boolean {
    return window !== 0 && Number(this.#api.GetAncestor(window, Win.GA_ROOT)) === window;
  }
}
