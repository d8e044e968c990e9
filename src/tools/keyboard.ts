import * as z from 'zod';
import { pause } from '../base/async.ts';
import type { WindowInfo } from '../desktop/engine.ts';
import { aimKeyboard } from '../desktop/focus.ts';
import { whileHolding } from '../desktop/gestures.ts';
import { parseChord } from '../desktop/keys.ts';
import { typeableCharacters, typeCharacters } from '../desktop/typing.ts';
import { duration, modifiers, windowName } from './arguments.ts';
import { type Data, defineTool } from './tool.ts';

const LONGEST_TEXT = 65_536;
/** Characters outside the layout go at the pace of the program that takes them. */
const ALLOWANCE_PER_CHARACTER_MS = 10;

const window = windowName.describe('Window id (hwnd) or title to focus first');
const receiver = (target: WindowInfo | undefined): Data => (target ? { window: target.title } : {});

export const type = defineTool({
  name: 'da_type',
  description:
    'Type text exactly, in any language, into the focused control. A newline presses Enter and a tab presses Tab.',
  effect: 'acts',
  schema: z.strictObject({ text: z.string().max(LONGEST_TEXT), perCharDelayMs: duration.default(0), window }),
  durationMs: ({ text, perCharDelayMs }) => text.length * (perCharDelayMs + ALLOWANCE_PER_CHARACTER_MS),
  async run(args, { desktop, signal }) {
    const characters = typeableCharacters(args.text);
    const keyboard = await desktop.need('keyboard');
    const target = await aimKeyboard(desktop, args.window, signal);
    await typeCharacters(keyboard, characters, args.perCharDelayMs, signal);
    return { data: { typed: characters.length, ...receiver(target) } };
  },
});

export const key = defineTool({
  name: 'da_key',
  description: 'Press a key or a shortcut, such as Enter, Escape, F5, ArrowDown, Ctrl+S or cmd+shift+t.',
  effect: 'acts',
  schema: z.strictObject({ key: z.string().min(1).max(100), modifiers, holdMs: duration.default(0), window }),
  durationMs: ({ holdMs }) => holdMs,
  async run(args, { desktop, signal }) {
    const keys = parseChord(args.key, args.modifiers);
    const target = await aimKeyboard(desktop, args.window, signal);
    signal.throwIfAborted();
    await whileHolding(desktop, keys, () => pause(args.holdMs, signal));
    return { data: { pressed: [...(args.modifiers ?? []), args.key].join('+'), ...receiver(target) } };
  },
});
