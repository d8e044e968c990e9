// Turns elements into the controls that are the same on every system.
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { centerOf, contains, intersection, type Rect } from '../../../base/geometry.ts';
import {
  type Control,
  MAX_CONTROLS,
  MAX_PREVIEW_LENGTH,
  MAX_VALUE_LENGTH,
  type Role,
  type Tree,
} from '../../../desktop/accessibility.ts';
import type { Element, Facts } from './source.ts';

/** Lists number their rows, or use the same ones again as they scroll, so there the name is part of the identity. */
const REUSED: readonly Facts['role'][] = ['item', 'cell', 'menu-item', 'tab'];
const WITH_VALUE: readonly Role[] = ['input', 'select', 'slider', 'progress', 'cell'];
const PASSIVE: readonly Facts['role'][] = ['label', 'icon', 'group'];
const ELEMENTS_PER_TURN = 100;
export const MAX_DEPTH = 200;

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);
export const idOf = ({ key, role, name }: Facts): string => (REUSED.includes(role) ? `${key}#${digest(name)}` : key);
export const keyOf = (id: string): string => id.split('#', 1)[0];

/** A top-level window whose controls are wanted. */
export interface Place {
  readonly isInPopup: boolean;
  /** The areas of the program's open popups. */
  readonly popups: readonly Rect[];
}

/** What an element's ancestors mean for it. */
interface Surroundings extends Place {
  readonly visible: Rect | undefined;
}

const insideRoot = ({ area }: Facts, { isInPopup, popups }: Place): Surroundings => ({
  visible: area,
  isInPopup,
  popups,
});

function inside({ role, area, scrolls, window }: Facts, outer: Surroundings): Surroundings {
  // Some toolkits keep a popup's menu in their window's tree. A page's menu is only part of the page.
  if (role === 'menu' && outer.popups.some((popup) => contains(popup, centerOf(area))))
    return { ...outer, visible: area, isInPopup: true };
  return scrolls || window ? { ...outer, visible: outer.visible && intersection(outer.visible, area) } : outer;
}

function shownPart(element: Facts, outer: Surroundings): Rect | undefined {
  const { visible } = inside(element, outer);
  return visible && !element.isHidden ? intersection(visible, element.area) : undefined;
}

async function controlOf(element: Element, role: Role, outer: Surroundings, longestValue: number): Promise<Control> {
  const value = WITH_VALUE.includes(role) ? await element.value() : undefined;
  return {
    id: idOf(element),
    role,
    name: element.name.slice(0, MAX_PREVIEW_LENGTH),
    // Programs end their lines with CR LF, and rich text fields with CR alone.
    value: value?.replace(/\r\n?/g, '\n').slice(0, longestValue),
    states: element.states,
    area: element.area,
    shown: shownPart(element, outer),
    isInPopup: inside(element, outer).isInPopup || undefined,
  };
}

/** The control at the end of a path that starts with its window. */
export async function controlAt(path: readonly Element[], place: Place): Promise<Control | undefined> {
  const element = path[path.length - 1];
  const outer = path.slice(1, -1).reduce((around, each) => inside(each, around), insideRoot(path[0], place));
  return element.role === 'ignored' ? undefined : controlOf(element, element.role, outer, MAX_VALUE_LENGTH);
}

const addsNothing = ({ role, name, scrolls }: Facts): boolean =>
  PASSIVE.includes(role) && !scrolls && name.trim() === '';

/** Gathers the controls of a window and its popups, and can say at any moment what it has. */
export class Gathering {
  readonly #inWindow: Control[] = [];
  readonly #inPopups: Control[] = [];
  readonly #seen = new Set<string>();
  readonly #isTopLevel: (window: number) => boolean;
  #visits = 0;
  #isCut = false;

  constructor(isTopLevel: (window: number) => boolean) {
    this.#isTopLevel = isTopLevel;
  }

  tree(isSilent: boolean): Tree {
    const controls = [...this.#inWindow, ...this.#inPopups];
    return isSilent || this.#isCut ? { controls, gap: isSilent ? 'silent' : 'cut' } : { controls };
  }

  async add(root: Element, place: Place): Promise<void> {
    await this.#addChildren(root, insideRoot(root, place), 0);
  }

  async #addChildren(parent: Element, outer: Surroundings, depth: number): Promise<void> {
    for await (const element of parent.children()) {
      this.#isCut ||= this.#seen.size >= MAX_CONTROLS || depth > MAX_DEPTH;
      if (this.#isCut) return;
      if (++this.#visits % ELEMENTS_PER_TURN === 0) await nextTurn();
      const { role, window, key } = element;
      // UI Automation puts dialogs and popups under their owner, but they are read as windows of their own.
      if (role === 'ignored' || (window && this.#isTopLevel(window))) continue;
      const id = idOf(element);
      if (key && !this.#seen.has(id) && shownPart(element, outer) && !addsNothing(element)) {
        this.#seen.add(id);
        const control = await controlOf(element, role, outer, MAX_PREVIEW_LENGTH);
        (control.isInPopup ? this.#inPopups : this.#inWindow).push(control);
      }
      if (role !== 'password') await this.#addChildren(element, inside(element, outer), depth + 1);
    }
  }
}
