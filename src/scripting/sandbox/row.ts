export class MissingColumnError extends Error {}

/** The language itself asks any object for these. */
const PROBED_NAMES: readonly string[] = ['then', 'toJSON'];

/** A heading is found in any letter case. A misspelt one throws, since `undefined` would be typed into a form as text. */
export function rowObject(cells: Readonly<Record<string, string>>): Readonly<Record<string, string>> {
  const headings = Object.keys(cells);
  const headingFor = (name: string): string | undefined =>
    Object.hasOwn(cells, name) ? name : headings.find((heading) => heading.toLowerCase() === name.toLowerCase());
  return new Proxy(cells, {
    has: (_, name) => typeof name === 'string' && headingFor(name) !== undefined,
    get(_, name) {
      if (typeof name === 'symbol') return undefined;
      const heading = headingFor(name);
      if (heading !== undefined || name in cells || PROBED_NAMES.includes(name)) return cells[heading ?? name];
      const known = headings.map((each) => JSON.stringify(each)).join(', ');
      throw new MissingColumnError(`there is no column ${JSON.stringify(name)}; the columns are ${known}`);
    },
  });
}
