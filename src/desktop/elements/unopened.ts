// What a window keeps on its other tabs and in its closed menus.
import { quote } from '../../base/errors.ts';
import type { UnopenedControl } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import type { WindowInfo } from '../window-info.ts';
import { type Element, isInPage } from './element.ts';
import { tidy, type WantedName, wordsOf } from './names.ts';

const MAX_SUGGESTIONS = 6;
/** Shorter words, such as "to" and "of", are shared by names that have nothing to do with each other. */
const MIN_TELLING_LENGTH = 3;

export async function readUnopened(
  { desktop }: DesktopContext,
  window: WindowInfo | undefined,
  behind: UnopenedControl['behind'],
): Promise<readonly UnopenedControl[]> {
  const { accessibility } = await desktop.engine();
  return (window && !window.isDenied && (await accessibility?.unopened?.(window, behind))) || [];
}

/** The tabs of an editor or a browser are documents, and a name in another document is not what a call means. */
export const holdsDocuments = (elements: readonly Element[]): boolean =>
  elements.some((element) => element.control && (isInPage(element) || element.kind.startsWith('menu')));

export const pathOf = ({ path }: UnopenedControl): string => path.map(({ name }) => name).join(' > ');

export const withName = (controls: readonly UnopenedControl[], wanted: WantedName): UnopenedControl[] =>
  controls.filter(({ name, role }) => wanted.closenessTo(tidy(name), { kind: role, source: 'tree' }) !== undefined);

/** A sentence that names those that share the most words with a name, and where they are. Empty if none does. */
export function suggestUnopened(controls: readonly UnopenedControl[], name: string): string {
  const words = wordsOf(name).filter((word) => word.length >= MIN_TELLING_LENGTH || /[^\p{ASCII}]/u.test(word));
  const suggestions = controls
    .map((control) => {
      const own = wordsOf(control.name).join('');
      return { control, score: words.filter((word) => own.includes(word)).length - own.length / 1000 };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ control }) => `${quote(control.name, 60)} in ${pathOf(control)}`);
  const place = controls[0]?.behind === 'tab' ? 'Other tabs' : 'The menus';
  return suggestions.length > 0 ? `${place} have ${[...new Set(suggestions)].join(', ')}` : '';
}
