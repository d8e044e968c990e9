// A page's DOM as an accessibility tree.
import { DaError, quote } from '../../base/errors.ts';
import type { Accessibility, Ancestor, Control, Tree } from '../../desktop/accessibility.ts';
import { matchesWithContext } from '../tree/search.ts';
import type { Ask, PageControl, PageTree } from './requests.ts';

/** Gives each control its ancestors. The controls in one container share an array. */
function treeOf({ containers, controls, covered, gap }: PageTree): Tree {
  const lineages: (readonly Ancestor[])[] = [];
  for (const { parent, ...ancestor } of containers) lineages.push([...(lineages[parent] ?? []), ancestor]);
  const linked = ({ container, ...control }: PageControl): Control => ({
    ...control,
    ancestors: lineages[container] ?? [],
  });
  return { controls: controls.map(linked), ...(covered && { covered: covered.map(linked) }), ...(gap && { gap }) };
}

export function pageAccessibility(ask: Ask, withValues: boolean): Accessibility {
  return {
    describe: async () => `the DOM of ${quote((await ask('view')).title)}`,
    read: async ({ isVisible }) => (isVisible ? treeOf(await ask('read', withValues)) : { controls: [] }),
    search: async ({ isVisible }, isWanted) =>
      isVisible ? matchesWithContext(treeOf(await ask('readEverywhere', withValues)).controls, isWanted) : [],
    async readAll({ isVisible }, id) {
      const answer = isVisible && (await ask('readDocument', id ?? null, withValues));
      return answer ? { parts: treeOf(answer).controls, gap: answer.gap } : undefined;
    },
    options: async (_, id) => (await ask('options', id)) ?? undefined,
    async inspect(_, id) {
      const answer = await ask('inspect', id);
      return answer ? treeOf(answer).controls[0] : undefined;
    },
    isCovered: (_, id, point) => ask('isCovered', id, point),
    perform: (_, id, action) => ask('perform', id, action),
    async setValue(_, id, value) {
      const outcome = await ask('setValue', id, value);
      if (typeof outcome === 'boolean') return outcome;
      // Real input could not help: the list that a click opens is not part of the page.
      const options = outcome.map((option) => quote(option, 40)).join(', ') || 'none';
      throw new DaError(
        'NOT_FOUND',
        `there is no option ${quote(value)}; the first are ${options}`,
        'Use one of those.',
      );
    },
  };
}
