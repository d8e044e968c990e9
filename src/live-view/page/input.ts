// Turns the person's input into messages. Text travels as characters, so their own layout and input method apply.
import { clamp, type Point } from '../../base/geometry.ts';
import { type InputMessage, MAX_NOTCHES, MAX_PASTE_LENGTH, type PageButton } from '../protocol.ts';
import { byId, showProblem } from './dom.ts';
import { canvas } from './screen.ts';

type Send = (message: InputMessage) => void;

/** In the order of the bits of `MouseEvent.buttons`. */
const BUTTONS: readonly PageButton[] = ['left', 'right', 'middle', 'back', 'forward'];
const NAMED_KEY = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|ContextMenu|F\d+)$/;
const LEAVE_KEY = 'F8';
const PIXELS_PER_NOTCH = 100;
const LINES_PER_NOTCH = 3;
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const keys = byId<HTMLTextAreaElement>('keys');

/** Command does on a Mac what Control does on the desktop. */
function modifiersOf({ ctrlKey, shiftKey, altKey, metaKey }: KeyboardEvent | MouseEvent): string[] {
  const held = { Control: ctrlKey || (IS_APPLE && metaKey), Shift: shiftKey, Alt: altKey, Meta: metaKey && !IS_APPLE };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
}

/** The key of a shortcut. Undefined where the press types a character, as it does with AltGr or a Mac's Option. */
function shortcutKey(event: KeyboardEvent): string | undefined {
  const isShortcut = event.ctrlKey || event.metaKey || (event.altKey && !IS_APPLE);
  if (!isShortcut || event.getModifierState('AltGraph') || [...event.key].length > 1) return undefined;
  // Under a Cyrillic or Greek layout, Ctrl+C is the key that has C in the Latin one.
  const latin = /^Key([A-Z])$/.exec(event.code)?.[1];
  return (latin && event.key > '\u024f' ? latin : event.key).toLowerCase();
}

function listenToKeys(send: Send, leave: () => void): void {
  // Paste means the latest copy: the desktop's own, until the person has been in another window.
  let hasCopiedOnDesktop = false;
  window.addEventListener('blur', () => {
    hasCopiedOnDesktop = false;
  });
  keys.addEventListener('keydown', (event) => {
    const key = NAMED_KEY.test(event.key) ? event.key : shortcutKey(event);
    if (key === undefined || event.isComposing) return;
    const modifiers = modifiersOf(event);
    const isControl = modifiers.includes('Control');
    const isPaste = isControl ? key === 'v' : key === 'Insert' && event.shiftKey;
    if (isPaste && !hasCopiedOnDesktop) return;
    hasCopiedOnDesktop ||= isControl && (key === 'c' || key === 'x');
    event.preventDefault();
    if (key === LEAVE_KEY && modifiers.length === 0) leave();
    else send({ type: 'key', key, modifiers });
  });

  function sendText(text: string): void {
    if (text.length > MAX_PASTE_LENGTH) showProblem(`Nothing was pasted: the limit is ${MAX_PASTE_LENGTH} characters.`);
    else if (text) send({ type: 'text', text });
  }
  function sendTyped(): void {
    sendText(keys.value);
    keys.value = '';
  }
  keys.addEventListener('input', (event) => (event as InputEvent).isComposing || sendTyped());
  keys.addEventListener('compositionend', sendTyped);
  keys.addEventListener('paste', (event) => {
    event.preventDefault();
    // A line end that was copied along with a password would submit its form.
    sendText(event.clipboardData?.getData('text/plain').replace(/[\r\n]+$/, '') ?? '');
  });
}

function pointOf({ clientX, clientY }: MouseEvent): Point {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return {
    x: clamp(Math.floor(((clientX - left) * canvas.width) / width), 0, canvas.width - 1),
    y: clamp(Math.floor(((clientY - top) * canvas.height) / height), 0, canvas.height - 1),
  };
}

function listenToPointer(send: Send): void {
  let held = 0;
  // A second button goes down or up in a `pointermove`, so every event is compared with the last.
  function follow(event: PointerEvent): void {
    if (keys.hidden) return;
    const point = pointOf(event);
    if (event.type !== 'pointercancel') send({ type: 'move', ...point });
    if (event.type === 'pointerdown') {
      canvas.setPointerCapture(event.pointerId);
      keys.focus({ preventScroll: true });
    } else if (held === 0) return;
    for (const [bit, button] of BUTTONS.entries()) {
      if (!((event.buttons ^ held) & (1 << bit))) continue;
      send(
        held & (1 << bit)
          ? { type: 'release', button }
          : { type: 'press', button, modifiers: modifiersOf(event), ...point },
      );
    }
    held = event.buttons;
  }
  for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const)
    canvas.addEventListener(type, follow);
  // These would take the focus, open the browser's menu, or go back in its history.
  for (const type of ['mousedown', 'mouseup', 'contextmenu'] as const)
    canvas.addEventListener(type, (event) => keys.hidden || event.preventDefault());

  // A touchpad sends many small steps, which add up to notches.
  const turned = { x: 0, y: 0 };
  function turn(axis: 'x' | 'y', notches: number): number {
    const whole = Math.trunc(turned[axis] + notches);
    turned[axis] += notches - whole;
    return clamp(whole, -MAX_NOTCHES, MAX_NOTCHES);
  }
  function onWheel(event: WheelEvent): void {
    if (keys.hidden) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH;
    const dx = turn('x', event.deltaX / unit);
    const dy = turn('y', event.deltaY / unit);
    if (dx || dy) send({ type: 'scroll', dx, dy, modifiers: modifiersOf(event) });
  }
  canvas.addEventListener('wheel', onWheel, { passive: false });
}

/** Input is sent only while `keys` shows. `leave` moves the focus out of the desktop. */
export function listenToInput(send: Send, leave: () => void): void {
  listenToKeys(send, leave);
  listenToPointer(send);
}
