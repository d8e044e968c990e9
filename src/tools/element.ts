import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { MAX_VALUE_LENGTH } from '../desktop/accessibility.ts';
import { focus, press, select, toggle } from '../desktop/actions/controls.ts';
import { readField } from '../desktop/actions/fields.ts';
import type { ElementHandle } from '../desktop/actions/handle.ts';
import { chooseOption } from '../desktop/actions/options.ts';
import type { Outcome } from '../desktop/actions/outcome.ts';
import { rememberEdit, undoneEdits } from '../desktop/actions/undone.ts';
import { set } from '../desktop/actions/values.ts';
import { type Element, has, isTextField, MAX_SHOWN_LENGTH } from '../desktop/elements/element.ts';
import { shownStates } from '../desktop/snapshot/outline.ts';
import { TIMES } from '../desktop/timing.ts';
import { anchorOf, checkElement, elementArguments, findElement, isUnpairedLabel, searchTimeOf } from './targets.ts';
import { type Context, type Data, defineTool } from './tool.ts';
import { findByWheel } from './wheel-search.ts';

const ACTIONS = ['press', 'focus', 'toggle', 'select', 'scroll_into_view', 'read', 'set'] as const;
const ALLOWANCE_PER_CHARACTER_MS = 10;

const schema = z.strictObject({
  action: z.enum(ACTIONS),
  ...elementArguments,
  value: z.string().max(MAX_VALUE_LENGTH).optional().describe('set: a text, number or option. toggle: true or false'),
});

type Arguments = z.output<typeof schema>;

/** An empty value means something only to `set`, and some models send it with every action. */
const givenValue = ({ action, value }: Arguments): string | undefined =>
  value === '' && action !== 'set' ? undefined : value;

function faultIn(args: Arguments): string | undefined {
  const { action } = args;
  const value = givenValue(args);
  if ((args.ref === undefined) === (args.name === undefined)) return 'one of ref and name is needed';
  if (value === undefined) return action === 'set' ? 'set needs a value' : undefined;
  if (action === 'toggle') return /^(true|false)$/i.test(value) ? undefined : "toggle's value is true or false";
  return action === 'set' || action === 'select' ? undefined : `${action} takes no value`;
}

async function operate(handle: ElementHandle, args: Arguments): Promise<Outcome> {
  const value = givenValue(args);
  switch (args.action) {
    case 'press':
      return press(handle);
    case 'toggle':
      return toggle(handle, value === undefined ? undefined : value.toLowerCase() === 'true');
    case 'set':
      return set(handle, value ?? '');
    case 'select':
      if (value === undefined) return select(handle);
      if (handle.element.kind === 'select') return chooseOption(handle, value);
      throw handle.cannotBe(
        'given an option to select',
        'To replace a text use set, and to select a row name that row.',
      );
    case 'focus':
      return focus(handle);
    default:
      return { by: await handle.scrollIntoView(), confirmed: true };
  }
}

function describe(element: Element, maxLength: number): Data {
  const { kind, name, value, control } = element;
  const states = shownStates(element);
  const isCut = value !== undefined && value.length >= maxLength;
  return {
    kind,
    name,
    ...(value !== undefined && { value: isCut ? `${value.slice(0, maxLength)}…` : value }),
    ...(control?.formula !== undefined && { formula: control.formula }),
    ...(states.length > 0 && { states }),
    ...(!control && { ocr: true }),
    ...(element.ocr?.field?.isFaint && value && { mayBePlaceholder: true }),
  };
}

async function read(handle: ElementHandle, given: string | undefined, context: Context): Promise<Data> {
  // After a slow look it is found anew, and perhaps without a survey that could give it a ref.
  const ref = given ?? (handle.survey && context.snapshots.refOf(context, handle.element, handle.survey));
  const found = await handle.current();
  // A whole tree gives only the start of a long value, and OCR reads a field better when it looks at nothing else.
  const inspected = found.control && handle.survey && found.value !== undefined ? await handle.readBack() : undefined;
  const [closerReading] = found.ocr?.field && found.value ? await readField(handle) : [];
  const element = inspected ?? { ...found, value: closerReading ?? found.value };
  return {
    ref,
    ...describe(element, MAX_VALUE_LENGTH),
    ...anchorOf(handle),
    visible: element.visibility === 'visible',
    ...(isUnpairedLabel(element) && { note: 'If it labels a field, use scroll_into_view and read it again.' }),
  };
}

export const element = defineTool({
  name: 'da_element',
  description:
    'Operate an element by ref or name, and check the outcome. It waits for the name, and scrolls or changes tab to it. ' +
    '"set" replaces a text, enters a cell such as B2, moves a slider or picks an option. "exact" is for ids and sums.',
  effect: 'acts',
  schema,
  onlyReads: ({ action }) => action === 'read',
  check(args, services) {
    const fault = faultIn(args);
    if (fault)
      throw new DaError('INVALID_ARGUMENT', fault, 'Write it like {"action": "set", "ref": "…", "value": "…"}.');
    checkElement(args, services);
  },
  durationMs: (args) => searchTimeOf(args) + (args.value ?? '').length * ALLOWANCE_PER_CHARACTER_MS,
  async run(args, context) {
    const { action } = args;
    if (action !== 'read') context.heldButtons.requireFree('left');
    let wasScrolledTo = false;
    const handle = await findElement(context, args, action === 'select' && args.value ? 'set' : action).catch(
      (miss) => {
        wasScrolledTo = action === 'scroll_into_view';
        return wasScrolledTo ? findByWheel(context, args, miss) : Promise.reject(miss);
      },
    );
    if (!handle) throw new DaError('INVALID_ARGUMENT', 'no element is named', 'Give ref or name.');
    if (action === 'read') return { data: await read(handle, args.ref, context) };

    const { kind, name, window } = handle.element;
    if (handle.survey) context.call.notes.push(...(await undoneEdits(context, handle.survey)));
    const outcome: Outcome = wasScrolledTo ? { by: 'input', confirmed: true } : await operate(handle, args);
    const now = handle.element;
    if (action === 'set' || action === 'toggle') rememberEdit(context, now, outcome.confirmed && now.kind !== 'radio');
    const hasFocus = (outcome.by === 'input' && !wasScrolledTo) || has(now, 'focused');
    const isEdit = action === 'set' || action === 'focus';
    const controlId = isEdit && has(now, 'focused') ? now.control?.id : undefined;
    const hasKeptFocus = outcome.by === 'nothing' || action === 'scroll_into_view';
    const hasEdited = hasKeptFocus
      ? await context.client.focus.isEditingIn(window)
      : action === 'set' && isTextField(now);
    const how = hasFocus ? 'used' : 'seen';
    if (window) context.client.focus.expect({ window, how, mayHaveOpened: !isEdit, controlId, hasEdited });
    if (action === 'press') return { data: { pressed: `${kind} ${name}`.trim(), ...anchorOf(handle), ...outcome } };
    // A tick or a choice may open a dialog, which is there once the program has caught up.
    if (!isEdit && outcome.by !== 'nothing')
      await (await context.desktop.engine()).windows?.caughtUp?.(TIMES.busyProgram);
    // What was not read back is not given, since it would be the state from before.
    const state = outcome.confirmed || handle.wasReadBack ? describe(now, MAX_SHOWN_LENGTH) : { kind, name };
    return { data: { ...state, ...anchorOf(handle), ...outcome }, isSettled: outcome.confirmed || isEdit };
  },
});
