// The options of a select, which can be listed and chosen while it is closed.
import type { Accessible } from './accessible.ts';
import { AtRole, roleSet } from './vocabulary.ts';

export interface Option {
  readonly object: Accessible;
  readonly name: string;
  /** Its place among the select's own options. One inside a group has none. */
  readonly index?: number;
}

const MAX_OPTIONS = 10_000;
const OPTIONS = roleSet('menuItem', 'listItem', 'checkMenuItem', 'radioMenuItem');

/** A select holds its options in a menu or a list. */
export async function optionHolderOf(select: Accessible): Promise<Accessible | undefined> {
  const children = await select.children();
  const roles = await Promise.all(children.map((child) => child.ask<number>('Accessible.GetRole')));
  return children.find((_, index) => roles[index] === AtRole.menu || roles[index] === AtRole.list);
}

async function optionsIn(holder: Accessible, isGroup: boolean): Promise<Option[]> {
  const found = (await holder.children()).slice(0, MAX_OPTIONS).map(async (object, index): Promise<Option[]> => {
    const [role = 0, name] = await Promise.all([object.ask<number>('Accessible.GetRole'), object.name()]);
    if (OPTIONS.has(role)) return [{ object, name: name.trim(), index: isGroup ? undefined : index }];
    return isGroup ? [] : optionsIn(object, true);
  });
  return (await Promise.all(found)).flat();
}

export async function optionsOf(select: Accessible): Promise<Option[]> {
  const holder = await optionHolderOf(select);
  return holder ? optionsIn(holder, false) : [];
}

/** The option with exactly this name, or else the only one that differs from it in letter case. */
export function optionNamed(options: readonly Option[], wanted: string): Option | undefined {
  const name = wanted.trim();
  const alike = options.filter((option) => option.name.toLowerCase() === name.toLowerCase());
  return alike.find((option) => option.name === name) ?? (alike.length === 1 ? alike[0] : undefined);
}
