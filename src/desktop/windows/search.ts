import { runInNewContext } from 'node:vm';
import { DaError, messageOf, quote, systemCodeOf } from '../../base/errors.ts';
import type { WindowInfo } from '../engine.ts';

export const TITLE_MATCHES = ['substring', 'exact', 'regex'] as const;
export type TitleMatch = (typeof TITLE_MATCHES)[number];

const PATTERN_TIME_LIMIT_MS = 250;
const MOST_NAMED = 15;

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

const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/** The windows whose title matches. Where one has exactly that title, those that only contain it are left out. */
export function withTitle(
  windows: readonly WindowInfo[],
  title: string,
  match: TitleMatch = 'substring',
): WindowInfo[] {
  if (match === 'regex') {
    const verdicts = testPattern(
      title,
      windows.map((window) => window.title),
    );
    return windows.filter((_, index) => verdicts[index]);
  }
  const exact = windows.filter((window) => folded(window.title) === folded(title));
  if (match === 'exact' || exact.length > 0) return exact;
  return windows.filter((window) => folded(window.title).includes(folded(title)));
}

export function describeWindows(windows: readonly WindowInfo[]): string {
  const named = windows.filter((window) => !window.isShell).map(({ id, title }) => `${id} ${quote(title)}`);
  const more = named.length > MOST_NAMED ? ` and ${named.length - MOST_NAMED} more` : '';
  return named.slice(0, MOST_NAMED).join(', ') + more || 'none';
}

export function theOnlyWindow(matches: readonly WindowInfo[], all: readonly WindowInfo[], wanted: string): WindowInfo {
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new DaError(
      'AMBIGUOUS',
      `several windows match ${wanted}: ${describeWindows(matches)}`,
      'Name one by its id.',
    );
  }
  throw new DaError(
    'NOT_FOUND',
    `no window matches ${wanted}; open windows: ${describeWindows(all)}`,
    'Name one of those, or wait for it with da_wait_for_window.',
  );
}

/** Finds the window that a `window` argument names, by id or else by title. */
export function namedWindow(windows: readonly WindowInfo[], name: string): WindowInfo {
  const byId = windows.find((window) => window.id === Number(name));
  return (
    byId ??
    theOnlyWindow(
      withTitle(
        windows.filter((window) => !window.isShell),
        name,
      ),
      windows,
      quote(name),
    )
  );
}
