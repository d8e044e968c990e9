import * as z from 'zod';
import { pause } from '../base/async.ts';
import { DaError } from '../base/errors.ts';
import type { ElementHandle } from '../desktop/actions/handle.ts';
import { confirmTyped, focusedField, focusForTyping } from '../desktop/actions/typing.ts';
import type { WindowInfo } from '../desktop/engine.ts';
import { whileHolding } from '../desktop/input/gestures.ts';
import { focusCheck, PointerWatch, withProgress } from '../desktop/input/interruption.ts';
import { type Key, parseChord } from '../desktop/input/keys.ts';
import { typeableCharacters, typeCharacters } from '../desktop/input/typing.ts';
import { TIMES } from '../desktop/timing.ts';
import { aimKeyboard, keyboardTarget } from '../desktop/windows/focus.ts';
import { requireCaughtUp } from '../desktop/windows/responding.ts';
import { namesExactly } from '../desktop/windows/selector.ts';
import { choosing, duration, modifiers, windowName } from './arguments.ts';
import { anchorOf, checkElement, elementArguments, findElement, searchTimeOf } from './targets.ts';
import { type Context, type Data, defineTool, type Services } from './tool.ts';

const MAX_TEXT_LENGTH = 65_536;
const MAX_REPEATS = 1000;
const TYPICAL_SECRET_LENGTH = 100;
/** Characters outside the layout go at the pace of the program that takes them. */
const ALLOWANCE_PER_CHARACTER_MS = 10;
const EDITING_KEY = /^((shift\+)?(tab|(arrow)?(left|right|up|down)|home|end|backspace)|(ctrl|cmd)\+(a|home|end))$/i;

const typeSchema = z.strictObject({
  text: z.string().max(MAX_TEXT_LENGTH).optional(),
  secret: z.string().min(1).max(100).optional().describe("In place of text: the NAME of the user's DA_MCP_SECRET_NAME"),
  ...elementArguments,
  perCharDelayMs: duration.default(0),
});

type TypeArguments = z.output<typeof typeSchema>;

const receiver = (target: WindowInfo | undefined): Data => (target ? { window: target.title } : {});

function checkText({ text, secret }: TypeArguments, { secrets }: Services): void {
  if (secret === undefined ? text === undefined : Boolean(text))
    throw new DaError(
      'INVALID_ARGUMENT',
      text === undefined ? 'text is missing' : 'text and secret exclude each other',
      'Give text, or the name of a secret.',
    );
  const characters = secret === undefined ? typeableCharacters(text ?? '') : secretCharacters(secrets.valueOf(secret));
  if (secret !== undefined && characters.some((character) => character === '\n' || character === '\t'))
    throw new DaError(
      'INVALID_ARGUMENT',
      'that secret holds a line end or a tab, which would send it or move on to another field',
      'Ask the user to set it without those.',
    );
}

/** A secret that was read from a file often ends with the file's line end, which is not part of it. */
const secretCharacters = (value: string): string[] => typeableCharacters(value.replace(/[\r\n]+$/, ''));

/** A secret goes only to an element, to a window that is named beyond doubt, or to where the client has put the focus. */
async function requireConfirmedTarget(
  { client }: Context,
  selector: string | undefined,
  window: WindowInfo | undefined,
  field: ElementHandle | undefined,
): Promise<void> {
  // A screen without windows, such as a page, has only one place for keys.
  if (!window || (selector !== undefined && namesExactly(selector, window))) return;
  const expected = await client.focus.expected();
  const isSameField = expected?.controlId === undefined || expected.controlId === field?.element.control?.id;
  if (expected?.how === 'used' && expected.window.id === window.id && isSameField) return;
  throw new DaError(
    'PERMISSION_DENIED',
    'a secret is typed only into a target that is beyond doubt, so nothing was typed',
    "Give the field's ref or name or the window's exact title, or click the field first.",
  );
}

export const type = defineTool({
  name: 'da_type',
  description:
    'Type text exactly, in any language, at the caret or into a field. A newline presses Enter and a tab Tab.',
  effect: 'acts',
  schema: typeSchema,
  check(args, services) {
    checkText(args, services);
    checkElement(args, services);
  },
  durationMs: (args) =>
    searchTimeOf(args) +
    (args.text?.length ?? TYPICAL_SECRET_LENGTH) * (args.perCharDelayMs + ALLOWANCE_PER_CHARACTER_MS),
  async run(args, context) {
    const { desktop, secrets, client, signal } = context;
    const { secret, perCharDelayMs: delayMs } = args;
    await desktop.need('keyboard');
    const mayLag = desktop.history.msSinceInput < TIMES.treeLag;
    const named = await findElement(context, args, 'focus');
    if (named) await focusForTyping(named);
    if (named?.element.control) await named.readBack();
    const window = await aimKeyboard(
      context,
      named ? named.element.window?.id.toString() : args.window,
      searchTimeOf(args),
    );
    const field = named ?? (window && (await focusedField(context, window)));
    if (secret !== undefined && !named) await requireConfirmedTarget(context, args.window, window, field);

    if (named) named.announce();
    else context.noteTarget({ window, box: field?.element.box });
    const characters =
      secret === undefined
        ? typeableCharacters(args.text ?? '')
        : secretCharacters(secrets.valueOf(secret, window ?? { app: '', title: '' }));
    await typeCharacters(desktop, characters, { signal, target: window, delayMs, isSecret: secret !== undefined });
    const text = characters.join('');
    const mayHaveOpened = text.includes('\n');
    if (window) client.focus.expect({ window, how: 'used', mayHaveOpened, hasEdited: true });
    const confirmed =
      field !== undefined && secret === undefined && text !== '' && (await confirmTyped(field, text, mayLag));
    const what = secret === undefined ? { typed: characters.length } : { secret };
    // Text that starts with a tab goes into the next field.
    const into =
      field?.element.name && !args.text?.startsWith('\t')
        ? { into: field.element.name, ...(named && anchorOf(named)) }
        : {};
    return { data: { ...what, ...receiver(window), ...into, confirmed }, isSettled: !mayHaveOpened };
  },
});

/** The desktop itself takes these chords, and may give the focus to any program. */
function isForTheDesktop(keys: readonly Key[]): boolean {
  const names = keys.map((key) => ('name' in key ? key.name : 'functionKey' in key ? `F${key.functionKey}` : ''));
  const has = (...wanted: string[]): boolean => wanted.every((name) => names.includes(name));
  const isCommandKey =
    process.platform === 'darwin' && !has('Tab') && !keys.some((key) => 'character' in key && key.character === ' ');
  return (
    (has('Meta') && !isCommandKey) ||
    has('Alt', 'Tab') ||
    has('Alt', 'F2') ||
    has('Control', 'Alt') ||
    has('Control', 'Escape')
  );
}

export const key = defineTool({
  name: 'da_key',
  description: 'Press a key or a shortcut, such as Enter, F5, ArrowDown or Ctrl+S.',
  effect: 'acts',
  schema: z.strictObject({
    key: z.string().min(1).max(100),
    modifiers,
    count: z.int().min(1).max(MAX_REPEATS).default(1),
    holdMs: duration.default(0),
    window: windowName,
    timeoutMs: choosing.timeoutMs,
  }),
  check: (args) => void parseChord(args.key, args.modifiers),
  durationMs: (args) => searchTimeOf(args) + args.count * (args.holdMs + ALLOWANCE_PER_CHARACTER_MS),
  async run(args, context) {
    const { desktop, client, signal } = context;
    const { count, holdMs } = args;
    const keys = parseChord(args.key, args.modifiers);
    const pressed = [...(args.modifiers ?? []), args.key].join('+');
    const isEditing = EDITING_KEY.test(pressed);
    // The desktop's own chords are a way out of a program that hangs.
    const window = await (isForTheDesktop(keys) ? keyboardTarget : aimKeyboard)(
      context,
      args.window,
      searchTimeOf(args),
    );
    const engine = await desktop.engine();
    const person = new PointerWatch(engine);
    const checkFocus = focusCheck(engine.windows, isForTheDesktop(keys) ? undefined : window);
    context.noteTarget({ window });
    for (let done = 0; done < count; done++) {
      signal.throwIfAborted();
      // A further press must not answer a dialog that the last one has opened.
      const progress = `after ${done} of ${count} presses`;
      if (done > 0 && !isEditing) await requireCaughtUp(desktop, progress);
      if (done > 0) await checkFocus().catch((error) => Promise.reject(withProgress(error, progress)));
      await whileHolding(desktop, keys, async () => {
        if (holdMs > 0) await person.during(signal, (watched) => pause(holdMs, watched));
      });
    }
    if (isForTheDesktop(keys)) client.focus.expect(undefined);
    else if (window) client.focus.expect({ window, how: 'used', mayHaveOpened: !isEditing, hasEdited: isEditing });
    return { data: { pressed, ...(count > 1 && { count }), ...receiver(window) }, isSettled: isEditing };
  },
});
