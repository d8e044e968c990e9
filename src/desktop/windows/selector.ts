import { runInNewContext } from 'node:vm';
import { DaError, messageOf, quote, systemCodeOf } from '../../base/errors.ts';
import { tidy, WantedName } from '../elements/names.ts';
import { offLimits } from '../off-limits.ts';
import type { WindowInfo } from '../window-info.ts';
import type { Stack } from './stack.ts';

export const TITLE_MATCHES = ['substring', 'exact', 'regex'] as const;
export type TitleMatch = (typeof TITLE_MATCHES)[number];

const PATTERN_TIME_LIMIT_MS = 250;
const MAX_LISTED = 15;

function testPattern(source: string, titles: readonly string[]): boolean[] {
  try {
    // Only a script's time limit can stop a regular expression that is running.
    const context = { pattern: new RegExp(source, 'i'), titles };
    return runInNewContext('titles.map((title) => pattern.test(title))', context, { timeout: PATTERN_TIME_LIMIT_MS });
  } catch (error) {
    const isSlow = systemCodeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const fault = isSlow ? 'backtracks without end' : `is not valid (${messageOf(error).split(': ').at(-1)})`;
    throw new DaError(
      'INVALID_ARGUMENT',
      `the pattern ${quote(source)} ${fault}`,
      'Simplify it, or use match "substring".',
    );
  }
}

const plain = (text: string): string => tidy(text).normalize('NFKC').toLowerCase();

/** Whether the selector names this window beyond doubt: by its id or its whole title. */
export const namesExactly = (selector: string, { id, title }: WindowInfo): boolean =>
  id === Number(selector) || (title !== '' && plain(title) === plain(selector));

function hasWords(text: string, words: string): boolean {
  // A title is often a file's name, which people give without its ending or with spaces between its words.
  const split = (joined: string): string => joined.replace(/\.(?=\p{L})|_|(?<=\p{L})-(?=\p{L})/gu, ' ');
  return new WantedName(words).isPartOf(text) || new WantedName(split(words)).isPartOf(split(text));
}

/** Any stretch of the title will do, but it does not end or begin in the middle of a number. */
function hasSubstring(title: string, part: string): boolean {
  const [text, wanted] = [title, part].map(plain);
  const splitsNumber = (at: number): boolean => /^\d\d$/.test(text.slice(Math.max(0, at - 1), at + 1));
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1))
    if (!splitsNumber(at) && !splitsNumber(at + wanted.length)) return true;
  return false;
}

/**
 * The one rule for naming a window: an id, then an exact title, then whole words of a title, then whole words of the
 * program's name. The client's own title often repeats what the agent is working on, so only the first two name it.
 */
export function matchingWindows(
  windows: readonly WindowInfo[],
  own: readonly WindowInfo[],
  selector: string,
  match?: TitleMatch,
): WindowInfo[] {
  const others = windows.filter((window) => !own.includes(window));
  if (match === 'regex') {
    const verdicts = testPattern(
      selector,
      others.map(({ title }) => title),
    );
    return others.filter((_, index) => verdicts[index]);
  }
  const isTitled = ({ title }: WindowInfo): boolean => plain(title) === plain(selector);
  const exactRules = [
    () => (match ? [] : windows.filter(({ id }) => id === Number(selector))),
    () => others.filter(({ title }) => title === selector),
    () => others.filter(isTitled),
    () => windows.filter(isTitled),
  ];
  const partialRules = [
    () => others.filter(({ title }) => hasWords(title, selector)),
    () => others.filter((window) => (match ? hasSubstring(window.title, selector) : hasWords(window.app, selector))),
  ];
  for (const rule of match === 'exact' ? exactRules : [...exactRules, ...partialRules]) {
    const found = rule();
    if (found.length > 0) return found;
  }
  return [];
}

export function describeWindows(windows: readonly WindowInfo[]): string {
  const named = windows.map(({ id, title }) => `${id} ${quote(title)}`);
  const more = named.length > MAX_LISTED ? ` and ${named.length - MAX_LISTED} more` : '';
  return named.slice(0, MAX_LISTED).join(', ') + more || 'none';
}

export function theOnlyWindow(matches: readonly WindowInfo[], stack: Stack, wanted: string): WindowInfo {
  if (matches.length === 1) return matches[0];
  if (matches.length > 1)
    throw new DaError(
      'AMBIGUOUS',
      `several windows match ${wanted}: ${describeWindows(matches)}`,
      'Name one by its id.',
    );
  throw new DaError(
    'NOT_FOUND',
    `no window matches ${wanted}; open windows: ${describeWindows(stack.programWindows)}`,
    'Name one of those, or wait for it with da_wait_for_window.',
  );
}

/** The window that a `window` argument names. */
export function namedWindow(stack: Stack, selector: string): WindowInfo {
  const byId = stack.withId(Number(selector));
  if (byId?.isDenied) throw offLimits();
  return byId ?? theOnlyWindow(matchingWindows(stack.programWindows, stack.own, selector), stack, quote(selector));
}
