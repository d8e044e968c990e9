// From a tool's `ref` or `name` to the element that it stands for.
import type * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { ElementHandle } from '../desktop/actions/handle.ts';
import type { Element } from '../desktop/elements/element.ts';
import type { Purpose } from '../desktop/resolve/ranking.ts';
import { Search } from '../desktop/resolve/search.ts';
import { TIMES } from '../desktop/timing.ts';
import { choosing, narrowing, ref, shortText, windowName } from './arguments.ts';
import { TabSearch } from './tabs.ts';
import type { Context, Data, Services } from './tool.ts';

const FOR_FIELDS: readonly Purpose[] = ['set', 'focus', 'toggle'];

export const elementArguments = {
  ref,
  name: shortText.optional().describe('Its whole name or label, in place of ref'),
  window: windowName,
  ...narrowing,
  ...choosing,
};

export type ElementArguments = z.output<z.ZodObject<typeof elementArguments>>;

export function checkElement({ ref: given, name, kind, near }: ElementArguments, { refs }: Services): void {
  if (given !== undefined && name !== undefined)
    throw new DaError('INVALID_ARGUMENT', 'ref and name exclude each other', 'Give one of them.');
  if (name === undefined && given === undefined && (kind ?? near) !== undefined)
    throw new DaError('INVALID_ARGUMENT', 'kind and near need a name', "Give the element's name too.");
  if (given !== undefined) refs.get(given);
}

export const searchTimeOf = ({ timeoutMs = TIMES.target }: { readonly timeoutMs?: number }): number => timeoutMs;

/** Undefined if the arguments name no element. */
export async function findElement(
  context: Context,
  args: ElementArguments,
  purpose: Purpose,
): Promise<ElementHandle | undefined> {
  const { ref: given, name } = args;
  if (given !== undefined) return ElementHandle.ofRef(context, context.refs.get(given));
  if (name === undefined) return undefined;
  const search = new Search({ ...args, name }, purpose);
  const find = (): Promise<ElementHandle> =>
    ElementHandle.ofName(context, search, { ...args, otherTabs: new TabSearch(context, search) });
  const handle = await find();
  if (!FOR_FIELDS.includes(purpose) || !isUnpairedLabel(handle.element)) return handle;
  await handle.scrollIntoView();
  return find();
}

/** GTK tells no place for what is out of view, so the field beside such a label is not known yet. */
export const isUnpairedLabel = ({ kind, visibility }: Element): boolean =>
  kind === 'label' && visibility === 'outOfView';

/** Says which row was hit, where the element has twins. */
export const anchorOf = ({ anchor }: ElementHandle): Data => (anchor === undefined ? {} : { near: anchor });
