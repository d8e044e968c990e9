// A desktop that exists only as data: windows of widgets, which log what they receive.
import { setTimeout as sleep } from 'node:timers/promises';
import { contains, intersection, moved } from '../../src/base/geometry.ts';
import { TIMES } from '../../src/desktop/timing.ts';

const LETTER_WIDTH = 8;
const TEXT_HEIGHT = 14;
let widgetCount = 0;

export const textWidth = (text) => LETTER_WIDTH * Math.max(1, text.length);

/** Places are relative to the window's content. `onPress` and `onValue` stand for the program's own handlers. */
export function widget(role, name, x, y, more = {}) {
  const isText = role === 'label' || role === 'heading' || role === 'cell';
  const size = isText ? { width: textWidth(name), height: TEXT_HEIGHT } : { width: textWidth(name) + 24, height: 26 };
  const { width = size.width, height = size.height, ...rest } = more;
  return { id: `w${++widgetCount}`, role, name, states: [], ancestors: [], box: { x, y, width, height }, ...rest };
}

export const field = (name, x, y, more = {}) => widget('input', name, x, y, { value: '', width: 240, ...more });

export class MemoryScreen {
  area = { x: 0, y: 0, width: 800, height: 600 };
  /** Topmost first. */
  windows = [];
  /** Each press, as the widget's `tag` or else its name. */
  pressed = [];
  keys = [];
  /** A frozen program answers nothing. A busy one first does this, and answers late. */
  isFrozen = false;
  pendingWork = undefined;
  pointer = { x: 0, y: 0 };
  /** These run around each look by OCR, for a program that changes its screen meanwhile. */
  beforeReading = async () => undefined;
  afterReading = () => undefined;
  afterTreeReading = () => undefined;
  /** This runs after the server's last check, just before a press arrives. */
  beforePress = () => undefined;
  popups = [];
  readings = 0;
  #windowCount = 0;

  /** `tree` is `nested`, `flat` (no ancestors) or `none` (OCR alone). */
  open(title, widgets, more = {}) {
    const id = 100 + ++this.#windowCount;
    const window = { id, pid: id, app: 'App', title, area: this.area, tree: 'nested', scrollTop: 0, widgets, ...more };
    this.windows.unshift(window);
    this.focusedId = id;
    return window;
  }

  async catchUp() {
    if (this.pendingWork) await sleep(2 * TIMES.promptAnswer);
    this.#finishWork();
    return !this.isFrozen;
  }

  #finishWork() {
    this.pendingWork?.();
    this.pendingWork = undefined;
  }

  close(window) {
    this.windows = this.windows.filter((other) => other !== window);
    if (this.focusedId === window.id) this.focusedId = this.windows[0]?.id;
  }

  raise(window) {
    this.windows = [window, ...this.windows.filter((other) => other !== window)];
    window.isHidden = false;
    this.focusedId = window.id;
  }

  placeOf = (window, { box }) => moved(box, window.area.x, window.area.y - window.scrollTop);

  windowAt(point) {
    return this.windows.find(
      ({ area, isHidden, isClickThrough }) => !isHidden && !isClickThrough && contains(area, point),
    );
  }

  /** The widgets that can be seen whole, with their places. */
  shown() {
    return this.windows.flatMap((window) =>
      window.widgets.flatMap((one) => {
        const box = this.placeOf(window, one);
        const corners = [box, { x: box.x + box.width - 1, y: box.y + box.height - 1 }];
        return corners.every((corner) => this.windowAt(corner) === window) ? { window, widget: one, box } : [];
      }),
    );
  }

  isBlocked = (window) => this.windows.some(({ ownerId, isModal }) => isModal && ownerId === window.id);

  press(window, one) {
    if (one.states.includes('disabled')) return;
    if (one.role === 'input' || one.role === 'password') return this.focus(window, one);
    this.pressed.push(one.tag ?? one.name);
    if (one.role === 'checkbox' && !one.isStuck) one.states = one.states.includes('checked') ? [] : ['checked'];
    one.onPress?.();
  }

  focus(window, one) {
    window.focused = one;
    window.isAllSelected = false;
  }

  click() {
    this.#finishWork();
    this.beforePress();
    const window = this.windowAt(this.pointer);
    if (!window || this.isBlocked(window)) return;
    this.raise(window);
    if (this.isFrozen) return;
    const hit = window.widgets.findLast((one) => contains(this.placeOf(window, one), this.pointer));
    if (hit) this.press(window, hit);
  }

  setValue(one, value) {
    one.value = one.onValue ? one.onValue(value, one.value) : value;
  }

  type(text) {
    for (const character of text) {
      const window = this.windows.find(({ id }) => id === this.focusedId);
      this.keys.push([window.title, character]);
      if (window.focused) this.setValue(window.focused, (window.isAllSelected ? '' : window.focused.value) + character);
      window.isAllSelected = false;
      window.onKey?.(character);
    }
  }

  /** What a window has been sent as text. */
  typedInto = (title) => this.keys.flatMap(([into, character]) => (into === title ? character : [])).join('');

  /** Each widget is a pattern that depends on all that it shows, so that any change is a change of pixels. */
  paint({ area, pixels }) {
    pixels.fill(0xffffff);
    for (const { window, widget: one, box } of this.shown()) {
      const part = intersection(box, area);
      const isSelected = window.isAllSelected === true && window.focused === one;
      const look = `${isSelected} ${one.hasHover && contains(box, this.pointer)}`;
      const seed = [...`${one.name} ${one.value} ${one.states} ${look}`].reduce(
        (hash, letter) => Math.imul(hash, 31) + letter.codePointAt(0),
        7,
      );
      for (let y = part?.y; part && y < part.y + part.height; y++) {
        const start = (y - area.y) * area.width + part.x - area.x;
        const ink = Math.imul(seed, 2654435761 + 2 * (y - box.y)) & 0x7f7f7f;
        const isGround = y - box.y === Math.floor(box.height / 2);
        pixels.fill(isGround ? 0xffffff : one.isGreyed ? ink | 0xc0c0c0 : ink, start, start + part.width);
      }
    }
  }
}
