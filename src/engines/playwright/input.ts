import { allFinished } from '../../base/async.ts';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button, Keyboard, Pointer, Release } from '../../desktop/engine.ts';
import type { Key } from '../../desktop/input/keys.ts';
import { LOCAL_EDITING_CHORDS } from '../editing-chords.ts';
import { domNameOf, lacksKey } from '../page/keys.ts';
import { reportCancelledQuestion } from './dialogs.ts';
import type { PlaywrightPage } from './page.ts';

const PIXELS_PER_NOTCH = 120;
const CODES: Partial<Record<string, string>> = {
  '`': 'Backquote',
  '-': 'Minus',
  '=': 'Equal',
  '[': 'BracketLeft',
  ']': 'BracketRight',
  '\\': 'Backslash',
  ';': 'Semicolon',
  "'": 'Quote',
  ',': 'Comma',
  '.': 'Period',
  '/': 'Slash',
  VolumeUp: 'AudioVolumeUp',
  VolumeDown: 'AudioVolumeDown',
  VolumeMute: 'AudioVolumeMute',
  MediaNext: 'MediaTrackNext',
  MediaPrevious: 'MediaTrackPrevious',
};

/** Playwright applies Shift only to a key that is named by its place. Its keypad has Num Lock off. */
function nameOf(key: Key): string {
  const name = 'keypadDigit' in key ? String(key.keypadDigit) : domNameOf(key);
  if (/^[a-z]$/.test(name)) return `Key${name.toUpperCase()}`;
  return /^\d$/.test(name) ? `Digit${name}` : (CODES[name] ?? name);
}

/** A press may close its page, which then has nothing left to release. */
async function unlessClosed(page: PlaywrightPage, step: Promise<void>): Promise<void> {
  await step.catch((error: unknown) => {
    if (!page.isClosed()) throw error;
  });
  reportCancelledQuestion(page);
}

export function playwrightPointer(current: () => PlaywrightPage, scale: () => number): Pointer {
  let at: Point = { x: 0, y: 0 };
  async function press(button: Button, clickCount = 1): Promise<Release> {
    if (button === 'back' || button === 'forward')
      throw new DaError('UNSUPPORTED', `Playwright has no ${button} button`, 'Open the address with da_launch.');
    const page = current();
    await unlessClosed(page, page.mouse.down({ button, clickCount }));
    return () => unlessClosed(page, page.mouse.up({ button, clickCount }));
  }
  return {
    position: async () => at,
    async move(to) {
      await current().mouse.move(to.x / scale(), to.y / scale());
      at = to;
    },
    press: (button) => press(button),
    async click(button, count) {
      for (let clickCount = 1; clickCount <= count; clickCount++) await (await press(button, clickCount))();
    },
    async scroll(dx, dy) {
      const { mouse } = current();
      for (let notch = 0; notch < Math.max(Math.abs(dx), Math.abs(dy)); notch++) {
        const [x, y] = [dx, dy].map((notches) => (notch < Math.abs(notches) ? Math.sign(notches) : 0));
        await mouse.wheel(x * PIXELS_PER_NOTCH, y * PIXELS_PER_NOTCH);
      }
    },
  };
}

/** Sends the keys of a stretch of ASCII without waiting for the page's answer to each. */
async function typeAhead({ keyboard }: PlaywrightPage, text: string): Promise<void> {
  for (const [stretch, ascii] of text.matchAll(/([ -~]+)|[^ -~]+/g)) {
    if (ascii) await allFinished([...ascii].flatMap((key) => [keyboard.down(key), keyboard.up(key)]));
    else await keyboard.type(stretch);
  }
}

/** `keepsOrder`: calls reach the page in the order made. That is not sure on another's page, which may be traced or slowed. */
export function playwrightKeyboard(current: () => PlaywrightPage, keepsOrder: boolean): Keyboard {
  return {
    editingChords: LOCAL_EDITING_CHORDS,
    async hold(keys) {
      const page = current();
      const down: string[] = [];
      const release = async (): Promise<void> => {
        for (const name of down.toReversed()) await unlessClosed(page, page.keyboard.up(name));
      };
      for (const key of keys) {
        try {
          await unlessClosed(page, page.keyboard.down(nameOf(key)));
          down.push(nameOf(key));
        } catch (error) {
          await release();
          throw /Unknown key/.test(messageOf(error)) ? lacksKey('Playwright', key) : error;
        }
      }
      return release;
    },
    async type(pieces) {
      const page = current();
      const type = (text: string): Promise<void> => (keepsOrder ? typeAhead(page, text) : page.keyboard.type(text));
      for await (const piece of pieces) {
        for (const run of piece.split(/(\t)/)) await (run === '\t' ? page.keyboard.press('Tab') : type(run));
      }
    },
  };
}
