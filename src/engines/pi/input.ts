// The backend acts in whole gestures, on one window at a time, and holds nothing down between them.
import { DaError } from '../../base/errors.ts';
import { centerOf, contains, type Point } from '../../base/geometry.ts';
import type { Button, Keyboard, Pointer } from '../../desktop/engine.ts';
import type { Key, KeyName } from '../../desktop/input/keys.ts';
import { domNameOf, lacksKey } from '../page/keys.ts';
import type { PiAction } from './backend.ts';
import type { Bridge, Look } from './bridge.ts';

const MAX_CLICKS = 3;
/** The macOS backend scrolls in pixels, and the others in notches. */
const MAC_PIXELS_PER_NOTCH = 40;
const MODIFIERS: Partial<Record<KeyName, string>> = { Control: 'ctrl', Shift: 'shift', Alt: 'alt', Meta: 'meta' };
/** What every backend has. Windows would take any other character for the key with its number. */
const COMMON_KEYS =
  /^([a-z\d]|f\d+|space|enter|tab|escape|backspace|delete|home|end|pageup|pagedown|left|up|right|down)$/;

const cannot = (what: string, nextStep: string): DaError =>
  new DaError('UNSUPPORTED', `pi-computer-use cannot ${what}`, nextStep);

export function piPointer(bridge: Bridge): Pointer {
  let at: Point = { x: 0, y: 0 };
  let stroke: Point[] | undefined;

  async function actAt(point: Point, action: (look: Look) => PiAction): Promise<void> {
    const root = await bridge.rootAt(point);
    if (!root) throw new DaError('OUT_OF_BOUNDS', 'that point is in no window', 'Aim inside one of da_window_list.');
    const look = await bridge.look(root, true);
    await look.act(look.toImage(point), action(look));
  }

  async function click(button: Button, clickCount: number): Promise<void> {
    if (button === 'back' || button === 'forward' || clickCount > MAX_CLICKS)
      throw cannot(`click ${button} ${clickCount} times`, `Click left, right or middle, up to ${MAX_CLICKS} times.`);
    await actAt(at, () => ({ action: 'click', params: { button, clickCount } }));
  }

  const drag = (path: readonly Point[]): Promise<void> =>
    actAt(path[0], (look) => {
      if (!path.every((point) => contains(look.area, point))) throw cannot('drag out of a window', 'Stay inside it.');
      return { action: 'drag', params: { path: path.map(look.toImage) } };
    });

  return {
    position: async () => at,
    async move(to) {
      if (stroke) stroke.push(to);
      else await actAt(to, () => ({ action: 'moveMouse', params: {} }));
      at = to;
    },
    /** The gesture is sent at the release. */
    async press(button) {
      if (button !== 'left') throw cannot(`hold the ${button} button`, 'Use the left one.');
      const path = [at];
      stroke = path;
      return () => {
        stroke = undefined;
        return path.length > 1 ? drag(path) : click(button, 1);
      };
    },
    click,
    scroll(dx, dy) {
      const units = bridge.backend.name === 'macos' ? MAC_PIXELS_PER_NOTCH : 1;
      return actAt(at, () => ({ action: 'scroll', params: { scrollX: dx * units, scrollY: dy * units } }));
    },
  };
}

const CONTROL_KEYS = new Map([
  ['\t', 'tab'],
  ['\n', 'enter'],
]);

export function piKeyboard(bridge: Bridge): Keyboard {
  function nameOf(key: Key): string {
    const name = domNameOf(key).toLowerCase().replace('arrow', '').replace(' ', 'space');
    if (!COMMON_KEYS.test(name)) throw lacksKey('pi-computer-use', key);
    // There "delete" is Backspace.
    return name === 'delete' && bridge.backend.name === 'macos' ? 'forwarddelete' : name;
  }

  async function actOnFocus(action: PiAction): Promise<void> {
    const root = (await bridge.roots()).find(({ isFocused }) => isFocused);
    if (!root) throw new DaError('NOT_FOUND', 'no window has the focus', 'Name one with "window".');
    const look = await bridge.look(root, true);
    await look.act({ focus: look.toImage(centerOf(look.area)) }, action);
  }

  const keypress = (...keys: string[]): Promise<void> => actOnFocus({ action: 'keypress', params: { keys } });

  return {
    async hold(keys) {
      const modifiers = keys.flatMap((key) => ('name' in key && MODIFIERS[key.name]) || []);
      if (keys.length > 0) {
        if (keys.length !== modifiers.length + 1) throw cannot('hold keys down', 'Press one key, with any modifiers.');
        await keypress(...modifiers, nameOf(keys[modifiers.length]));
      }
      return async () => undefined;
    },
    async type(pieces) {
      for await (const piece of pieces) {
        // pi's Linux backend cannot type these four as text, but presses them as keys.
        const runs = bridge.backend.name === 'linux' ? /[\t\n.,/-]|[^\t\n.,/-]+/g : /[\t\n]|[^\t\n]+/g;
        for (const text of piece.match(runs) ?? []) {
          const isPunctuation = bridge.backend.name === 'linux' && /^[.,/-]$/.test(text);
          const key = isPunctuation ? text : CONTROL_KEYS.get(text);
          await (key ? keypress(key) : actOnFocus({ action: 'typeText', params: { text } }));
        }
      }
    },
  };
}
