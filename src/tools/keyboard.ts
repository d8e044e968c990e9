import * as z from 'zod';
import { pause } from '../base/async.ts';
import { DaError } from '../base/errors.ts';
import type { WindowInfo } from '../desktop/engine.ts';
import { whileHolding } from '../desktop/input/gestures.ts';
import { PointerWatch } from '../desktop/input/interruption.ts';
import { parseChord } from '../desktop/input/keys.ts';
import { typeableCharacters, typeCharacters } from '../desktop/input/typing.ts';
import { focusForTyping } from '../desktop/operating/actions.ts';
import { Operand } from '../desktop/operating/operand.ts';
import { aimKeyboard } from '../desktop/windows/focus.ts';
import { duration, modifiers, ref, windowName } from './arguments.ts';
import { type Data, defineTool, type Services } from './tool.ts';

const LONGEST_TEXT = 65_536;
const USUAL_SECRET = 100;
/** Characters outside the layout go at the pace of the program that takes them. */
const ALLOWANCE_PER_CHARACTER_MS = 10;

const EDITING_KEY = /^((shift\+)?(tab|(arrow)?(left|right|up|down)|home|end|backspace)|(ctrl|cmd)\+(a|home|end))$/i;

const window = windowName.describe('Window id (hwnd) or title to focus first');
const receiver = (target: WindowInfo | undefined): Data => (target ? { window: target.title } : {});

function charactersOf({ text, secret }: { text?: string; secret?: string }, { secrets }: Services): string[] {
  if ((text === undefined) === (secret === undefined))
    throw new DaError(
      'INVALID_ARGUMENT',
      text === undefined ? 'text is missing' : 'text and secret exclude each other',
      'Give text, or the name of a secret.',
    );
  return typeableCharacters(text ?? secrets.valueOf(secret ?? ''));
}

export const type = defineTool({
  name: 'da_type',
  description:
    'Type text exactly, in any language, at the caret of the focused control or of ref. A newline presses Enter and a tab presses Tab.',
  effect: 'acts',
  schema: z.strictObject({
    text: z.string().max(LONGEST_TEXT).optional(),
    secret: z
      .string()
      .max(100)
      .optional()
      .describe("In place of text: the NAME of the user's DA_MCP_SECRET_NAME, which you never see"),
    ref,
    perCharDelayMs: duration.default(0),
    window,
  }),
  check(args, services) {
    charactersOf(args, services);
    if (args.ref !== undefined) services.snapshots.mention(args.ref);
  },
  opensNothing: ({ text = '' }) => !/[\r\n]/.test(text),
  durationMs: ({ text, perCharDelayMs }) =>
    (text?.length ?? USUAL_SECRET) * (perCharDelayMs + ALLOWANCE_PER_CHARACTER_MS),
  async run(args, context) {
    const { desktop, snapshots, signal } = context;
    const characters = charactersOf(args, context);
    await desktop.need('keyboard');
    const mention = args.ref === undefined ? undefined : snapshots.mention(args.ref);
    if (mention) await focusForTyping(new Operand(context, mention));
    const named = mention ? mention.item.window?.id.toString() : args.window;
    const target = await aimKeyboard(desktop, named, signal);
    await typeCharacters(desktop, characters, { signal, target, delayMs: args.perCharDelayMs });
    return {
      data: {
        ...(args.secret === undefined ? { typed: characters.length } : { secret: args.secret }),
        ...receiver(target),
      },
    };
  },
});

export const key = defineTool({
  name: 'da_key',
  description: 'Press a key or a shortcut, such as Enter, Escape, F5, ArrowDown, Ctrl+S or cmd+shift+t.',
  effect: 'acts',
  schema: z.strictObject({ key: z.string().min(1).max(100), modifiers, holdMs: duration.default(0), window }),
  check: (args) => void parseChord(args.key, args.modifiers),
  opensNothing: (args) => EDITING_KEY.test([...(args.modifiers ?? []), args.key].join('+')),
  durationMs: ({ holdMs }) => holdMs,
  async run(args, { desktop, signal }) {
    const keys = parseChord(args.key, args.modifiers);
    const target = await aimKeyboard(desktop, args.window, signal);
    signal.throwIfAborted();
    const person = new PointerWatch(await desktop.engine());
    await whileHolding(desktop, keys, async () => {
      if (args.holdMs > 0) await person.during(signal, (watched) => pause(args.holdMs, watched));
    });
    return { data: { pressed: [...(args.modifiers ?? []), args.key].join('+'), ...receiver(target) } };
  },
});
