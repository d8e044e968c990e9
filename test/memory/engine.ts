// The engine and the OCR of a screen in memory.
import { centerOf, contains, intersection } from '../../src/base/geometry.ts';
import { textWidth } from './screen.ts';

const NOTCH = 40;
let engineCount = 0;

function controlOf(screen, window, one) {
  const area = screen.placeOf(window, one);
  return {
    id: one.id,
    role: one.role,
    name: one.name,
    value: one.role === 'password' ? undefined : one.value,
    states: [...one.states, ...(window.focused === one ? ['focused'] : [])],
    area,
    shown: intersection(area, window.area),
    ancestors: window.tree === 'nested' ? [{ id: 'root' }, ...one.ancestors] : undefined,
  };
}

function accessibilityOf(screen) {
  const windowOf = ({ id }) => screen.windows.find((window) => window.id === id && window.tree !== 'none');
  const controls = (info) => windowOf(info)?.widgets.map((one) => controlOf(screen, windowOf(info), one)) ?? [];
  const find = (info, id) => windowOf(info)?.widgets.find((one) => one.id === id);
  return {
    describe: async () => 'memory',
    async read(info) {
      const tree = { controls: controls(info).filter(({ shown }) => shown) };
      screen.afterTreeReading();
      return tree;
    },
    search: async (info, isWanted) => (controls(info).some(({ name }) => isWanted(name)) ? controls(info) : []),
    unopened: async (info, behind) => windowOf(info)?.unopened?.filter((one) => one.behind === behind) ?? [],
    inspect: async (info, id) => controls(info).find((control) => control.id === id),
    options: async (info, id) => find(info, id).options,
    // Like the real ones, it reaches past a modal dialog.
    async perform(info, id, action) {
      const [window, one] = [windowOf(info), find(info, id)];
      if (action === 'scrollIntoView') window.scrollTop = Math.max(0, one.box.y - window.area.height / 2);
      else if (action === 'focus') screen.focus(window, one);
      else if (one.needsClick) return false;
      else {
        screen.beforePress();
        screen.press(window, find(info, id));
      }
      return true;
    },
    async setValue(info, id, value) {
      const one = find(info, id);
      if (one.role === 'input') screen.focus(windowOf(info), one);
      screen.setValue(one, value);
      return true;
    },
  };
}

export function engineOf(screen) {
  const windowWith = (id) => screen.windows.find((window) => window.id === id);
  return {
    id: `memory ${process.pid} ${++engineCount}`,
    isAlive: () => !screen.isGone,
    close: async () => undefined,
    screen: {
      displays: async () => [{ name: 'memory', primary: true, area: screen.area, scaleFactor: 1, rotation: 0 }],
      capture: async (frame) => screen.paint(frame),
    },
    pointer: {
      position: async () => screen.pointer,
      async move(to) {
        screen.pointer = to;
      },
      press: async () => async () => screen.click(),
      async scroll(_, notches) {
        const window = screen.windowAt(screen.pointer);
        const end = Math.max(0, ...window.widgets.map(({ box }) => box.y + box.height - window.area.height));
        window.scrollTop = Math.max(0, Math.min(end, window.scrollTop + NOTCH * notches));
      },
    },
    keyboard: {
      async hold(keys) {
        const chord = keys.map((key) => key.name ?? key.character).join('+');
        const window = windowWith(screen.focusedId);
        if (chord === 'Shift+Home') window.isAllSelected = true;
        else if (chord === 'End') window.isAllSelected = false;
        else if (chord === 'Delete' && window.isAllSelected) screen.setValue(window.focused, '');
        else if (chord !== 'Delete') screen.keys.push([window.title, `<${chord}>`]);
        window.onKey?.(chord);
        return async () => undefined;
      },
      async type(pieces) {
        for await (const piece of pieces) screen.type(piece);
      },
    },
    windows: {
      list: async () =>
        screen.windows.map(({ id, pid, app, title, area, ownerId, isModal = false, isHidden, isClickThrough }) => ({
          ...{ id, pid, app, title, area, ownerId, isModal, isClickThrough },
          ...{ isVisible: !isHidden, isFocused: id === screen.focusedId, isShell: false },
        })),
      popups: async () => screen.popups,
      responds: () => screen.catchUp(),
      caughtUp: () => screen.catchUp(),
      focused: async () => screen.focusedId,
      activate: async (id) => screen.raise(windowWith(id)),
    },
    programs: { environment: {}, launch: async () => ({ pid: null }), ancestors: () => screen.ancestors ?? [] },
    accessibility: accessibilityOf(screen),
  };
}

function readingOf({ widget: one, box: frame }) {
  const isField = one.role === 'input';
  const text = isField ? one.value.slice(0, one.readLength) : (one.readAs ?? one.name);
  const { x, y } = centerOf(frame);
  const box = isField ? frame : { x: x - textWidth(text) / 2, y: y - 7, width: textWidth(text), height: 14 };
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => ({
    text: word,
    box: { ...box, x: box.x + textWidth('x') * index, width: textWidth(word) },
  }));
  return {
    kind: one.readKind ?? (['button', 'input', 'checkbox'].includes(one.role) ? one.role : 'label'),
    text,
    confidence: one.readAs ? 0.7 : 0.96,
    box,
    readings: words.length > 0 ? [words] : [],
    toggle: one.role === 'checkbox' ? { isChecked: one.states.includes('checked'), box } : undefined,
    field:
      isField && !one.hasNoFrame
        ? { type: 'text', frame, well: frame, label: { text: one.name, box: frame } }
        : undefined,
  };
}

/** Reads what the screen showed when it was captured, without a slip unless a widget has `readAs`. */
export function readerOf(screen) {
  return {
    async read({ areas, capture, isBackground }, use) {
      if (isBackground) throw new Error('There is nothing to gain by reading ahead.');
      await screen.beforeReading();
      let elements = [];
      for (const area of areas)
        await capture(area, () => {
          const inArea = screen.shown().filter(({ box, widget: one }) => !one.isIcon && contains(area, centerOf(box)));
          elements = inArea.map(readingOf).sort((a, b) => centerOf(a.box).y - centerOf(b.box).y || a.box.x - b.box.x);
        });
      screen.readings++;
      screen.afterReading();
      return use({
        elements: () => elements,
        lookCloserFor: async () => undefined,
        readField: async ({ text }) => [text],
      });
    },
    close: async () => undefined,
  };
}
