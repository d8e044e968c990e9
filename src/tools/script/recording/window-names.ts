import { literal } from './literal.ts';
import type { RecordedWindow } from './recording.ts';

const MAX_NAME_WORDS = 3;

/** Without the marks of unsaved changes and unread items, which come and go, and without a file's folder. */
export function stableTitle({ title, app }: Pick<RecordedWindow, 'title' | 'app'>): string {
  return (
    title
      .replace(/^(?:[\s*•●]|\(\d+\))+/, '')
      .replace(/[*•●]$/, '')
      .replace(/^(?:~|[a-z]:)?[/\\](?:[^/\\]*[/\\])*/i, '')
      .trim() || app
  );
}

/** The words with which all the titles begin or, if those are longer, end. */
export function commonWords(titles: readonly string[]): string {
  const [first, ...others] = [...new Set(titles)].map((title) => title.split(' '));
  const start = first.findIndex((word, at) => others.some((words) => words[at] !== word));
  const end = first.findLastIndex((word, at) => others.some((words) => words.at(at - first.length) !== word));
  const [leading, trailing] = [start < 0 ? first : first.slice(0, start), first.slice(end + 1)].map((words) =>
    words.join(' ').replace(/^[-–—| ]+|[-–—| ]+$/g, ''),
  );
  return leading.length >= trailing.length ? leading : trailing;
}

function variableFor(title: string): string {
  const [subject] = title.split(/ [-–—] /);
  const words = (subject.split(/[/\\]/).at(-1) ?? '').match(/[a-z]+/gi) ?? [];
  const name = words
    .slice(0, MAX_NAME_WORDS)
    .map((word, at) => (at === 0 ? word.toLowerCase() : word[0].toUpperCase() + word.slice(1).toLowerCase()))
    .join('');
  // The suffix keeps the name apart from keywords and from the script's globals.
  return name ? `${name}Window` : 'window';
}

/** Gives each window of a script a variable, which is declared just before its first use. */
export class WindowNames {
  readonly #variables = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  readonly #declare: (line: string) => void;

  constructor(declare: (line: string) => void) {
    this.#declare = declare;
  }

  variableOf(title: string): string {
    const known = this.#variables.get(title);
    if (known) return known;
    const base = variableFor(title);
    const count = (this.#counts.get(base) ?? 0) + 1;
    const variable = count === 1 ? base : `${base}${count}`;
    this.#counts.set(base, count);
    this.#variables.set(title, variable);
    this.#declare(`const ${variable} = desktop.window(${literal(title)});`);
    return variable;
  }
}
