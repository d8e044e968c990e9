import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { LONGEST_VALUE } from '../desktop/accessibility.ts';
import { focus, press, select, toggle } from '../desktop/operating/actions.ts';
import { type Means, Operand, type Reading } from '../desktop/operating/operand.ts';
import { set } from '../desktop/operating/values.ts';
import { folded, goesBy, type Item, isEditableCell } from '../desktop/snapshot/item.ts';
import { lineOf } from '../desktop/snapshot/outline.ts';
import { parseQuery } from '../vision/match/query.ts';
import { unlikeness } from '../vision/match/search.ts';
import { ref, shortText, windowName } from './arguments.ts';
import { resolveView } from './snapshot.ts';
import { type Context, type Data, defineTool } from './tool.ts';

const ACTIONS = ['press', 'focus', 'toggle', 'select', 'scroll_into_view', 'read', 'set'] as const;
const MOST_NAMED = 8;
const LONGEST_ECHO = 200;
const ALLOWANCE_PER_CHARACTER_MS = 10;

/** Of several things with one name, these are meant first. */
const SUITED: Partial<Record<(typeof ACTIONS)[number], readonly Item['kind'][]>> = {
  set: ['input', 'password', 'select', 'slider', 'cell'],
  focus: ['input', 'password', 'select', 'cell'],
  toggle: ['checkbox', 'toggle', 'radio'],
  select: ['item', 'tab', 'radio', 'cell'],
};

const schema = z.strictObject({
  action: z.enum(ACTIONS),
  ref,
  name: shortText
    .optional()
    .describe("In place of ref: the element's whole name, as for one that an earlier batch step brings up"),
  window: windowName.describe('For name: window id or title; the focused one by default'),
  value: z
    .string()
    .max(LONGEST_VALUE)
    .optional()
    .describe('set: the new text, number or option. toggle: true or false, for a state that is wanted'),
});

type Arguments = z.output<typeof schema>;

async function refNamed(context: Context, name: string, { action, window }: Arguments): Promise<string> {
  const { items, view } = await context.snapshots.take(await resolveView(context, { window }), context.signal, name);
  const lines = (entries: [string, Item][]): string =>
    entries
      .slice(0, MOST_NAMED)
      .map(([one, item]) => lineOf(view.layout, one, item))
      .join('; ');
  const named = [...items].filter(([, item]) => goesBy(item, name));
  const preferences = [
    (item: Item) =>
      SUITED[action]?.includes(item.kind) && (item.kind !== 'cell' || action === 'select' || isEditableCell(item)),
    ({ kind }: Item) => !['label', 'heading', 'icon', 'dialog', 'group'].includes(kind),
    (item: Item) => item.name === name,
  ];
  const best = preferences.reduce(
    (left, holds) => (left.some(([, item]) => holds(item)) ? left.filter(([, item]) => holds(item)) : left),
    named,
  );
  if (best.length === 1) return best[0][0];
  if (best.length > 1)
    throw new DaError(
      'AMBIGUOUS',
      `${best.length} elements are named ${quote(name)}: ${lines(best)}`,
      'Use the ref of one.',
    );
  const query = folded(name) === '' ? undefined : parseQuery(name);
  const distances = new Map([...items].map(([one, item]) => [one, query && unlikeness(folded(item.name), query)]));
  const nearest = [...items].sort(([a], [b]) => (distances.get(a) ?? 1) - (distances.get(b) ?? 1)).slice(0, 5);
  throw new DaError(
    'NOT_FOUND',
    `nothing that shows is named ${quote(name)}; the nearest are: ${lines(nearest) || 'none'}`,
    'Use one of those, scroll, or look with da_snapshot.',
  );
}

function faultIn({ action, ref: given, name, value }: Arguments): string | undefined {
  if ((given === undefined) === (name === undefined)) return 'one of ref and name is needed';
  if (value === undefined) return action === 'set' ? 'set needs a value' : undefined;
  if (action === 'toggle') return /^(true|false)$/i.test(value) ? undefined : "toggle's value is true or false";
  return action === 'set' || action === 'select' ? undefined : `${action} takes no value`;
}

function operate(operand: Operand, { action, value }: Arguments): Promise<Means> {
  if (action === 'toggle') return toggle(operand, value === undefined ? undefined : value.toLowerCase() === 'true');
  if (value !== undefined) return set(operand, value);
  if (action === 'select') return select(operand);
  return action === 'focus' ? focus(operand) : operand.scrollIntoView();
}

function described({ kind, name, value, states }: Reading, longest: number): Data {
  const told = states.filter((state) => state !== 'multiline');
  const isCut = value !== undefined && value.length >= longest;
  return {
    kind,
    name,
    ...(value !== undefined && { value: isCut ? `${value.slice(0, longest)}…` : value }),
    ...(told.length > 0 && { states: told }),
  };
}

export const element = defineTool({
  name: 'da_element',
  description:
    'Operate an element of a da_snapshot, and check the outcome. "set" replaces a field\'s text, moves a slider or picks a select\'s option. ' +
    '"read" gives its whole value. Uses accessibility where it can and real input otherwise, scrolling to it if need be.',
  effect: 'acts',
  schema,
  check(args) {
    const fault = faultIn(args);
    if (fault)
      throw new DaError('INVALID_ARGUMENT', fault, 'Write it like {"action": "set", "ref": "…", "value": "…"}.');
  },
  opensNothing: ({ action }) => action === 'read' || action === 'focus',
  seeks: ({ name }) => name !== undefined,
  durationMs: ({ value = '' }) => value.length * ALLOWANCE_PER_CHARACTER_MS,
  async run(args, context) {
    const chosen = args.ref ?? (await refNamed(context, args.name ?? '', args));
    const mention = context.snapshots.mention(chosen);
    const operand = new Operand(context, mention);
    if (args.action === 'read') return { data: { ref: chosen, ...described(await operand.read(), LONGEST_VALUE) } };
    context.heldButtons.requireFree('left');
    const { kind, name } = mention.item;
    if (args.action === 'press') {
      const { by, reacted } = await press(operand);
      return {
        data: { pressed: `${kind} ${name}`.trim(), by, ...(!reacted && { note: 'The screen has not changed yet.' }) },
      };
    }
    const by = await operate(operand, args).catch((error: unknown) => {
      // A select has been opened by the time that its option is missed.
      throw error instanceof DaError && error.code === 'NOT_FOUND'
        ? new DaError(error.code, error.reason, error.nextStep, { hasActed: true })
        : error;
    });
    // What OCR knew by its text has another one now.
    const now =
      args.action === 'set' && !mention.item.control ? undefined : await operand.read().catch(() => undefined);
    return { data: { ...(now ? described(now, LONGEST_ECHO) : { kind, name }), by } };
  },
});
