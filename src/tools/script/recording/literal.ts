// Values as JavaScript source. What came from the screen or a client stays inside a string.

/** Source code that is written as it is. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Under a key that begins with this, the value is spread into its object. */
export const SPREAD = '...';

function stringLiteral(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, (mark) => ({ '\\"': '"', "'": "\\'" })[mark] ?? mark)
    // Characters that do not show, or that reorder a line, could hide code from its reader.
    .replace(/[\p{Cf}\p{Cc}\p{Zl}\p{Zp}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
  return `'${escaped}'`;
}

function member([key, value]: [string, unknown]): string {
  if (key === SPREAD && value instanceof Code) return `${SPREAD}${value.text}`;
  const isIdentifier = /^[a-z]\w*$/i.test(key);
  return `${isIdentifier ? key : `[${stringLiteral(key)}]`}: ${literal(value)}`;
}

export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return stringLiteral(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const members = Object.entries(value).filter(([, each]) => each !== undefined);
  return members.length > 0 ? `{ ${members.map(member).join(', ')} }` : '{}';
}

/** A method's arguments, less any empty ones at the end. */
export function argumentList(values: readonly unknown[]): string {
  const texts = values.map(literal);
  return texts.slice(0, texts.findLastIndex((text) => text !== '{}' && text !== 'undefined') + 1).join(', ');
}
