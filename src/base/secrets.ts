import { distance } from 'fastest-levenshtein';
import { DaError, quote } from './errors.ts';

const PREFIX = 'DA_MCP_SECRET_';
/** A text that was cut in the middle of a secret still gives this much of it away. */
const SHORTEST_TELLING = 4;
/** From this length on, OCR's slips are masked too: one in five characters. */
const SHORTEST_MISREAD = 10;
const LOOK_ALIKES = ['l1i|!', 'o0', 's5', 'b8', 'z2'];

const isSecretName = (name: string): boolean => name.toUpperCase().startsWith(PREFIX);

export function withoutSecrets(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !isSecretName(name)));
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** One character as a result may spell it: itself, quoted, in a URL, or as OCR mistakes it. */
function spellings(character: string): string {
  const alike = LOOK_ALIKES.find((group) => group.includes(character.toLowerCase())) ?? [character];
  const quoted = JSON.stringify(character).slice(1, -1);
  const inUrl = [...Buffer.from(character)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
  return `(?:${[...new Set([JSON.stringify(quoted).slice(1, -1), quoted, inUrl, ...alike])].map(literal).join('|')})`;
}

function maskerOf(name: string, value: string): (text: string) => string {
  const characters = [...value.replace(/\s/g, '')];
  const parts = characters.map(spellings);
  const gap = String.raw`(?:\s|\\[nrt]|%20){0,4}`;
  const edge = characters.length < SHORTEST_TELLING ? String.raw`\b` : '';
  const head = parts.slice(0, SHORTEST_TELLING).join(gap);
  const whole = new RegExp(`${edge}${parts.join(gap)}${edge}`, 'giu');
  const cut = new RegExp(`${head}[^…"]{0,${2 * value.length}}(?=…)`, 'giu');
  const mask = `[secret ${name}]`;
  const slips = Math.floor(characters.length / 5);
  const word = new RegExp(`[^\\s"]{${characters.length - slips},}`, 'gu');
  const isMisread = (found: string): boolean =>
    found.length <= characters.length + slips &&
    distance(found.toLowerCase(), characters.join('').toLowerCase()) <= slips;
  return (text) => {
    const masked = text.replace(whole, () => mask).replace(cut, () => mask);
    return characters.length < SHORTEST_MISREAD
      ? masked
      : masked.replace(word, (found) => (isMisread(found) ? mask : found));
  };
}

/** The values of the DA_MCP_SECRET_ variables, which can be typed but never read. */
export class Secrets {
  readonly #values: ReadonlyMap<string, string>;
  readonly #maskers: readonly ((text: string) => string)[];

  constructor(environment: NodeJS.ProcessEnv) {
    const entries = Object.entries(environment).flatMap(([variable, value]) =>
      isSecretName(variable) && value?.trim() ? [[variable.slice(PREFIX.length).toUpperCase(), value] as const] : [],
    );
    this.#values = new Map(entries);
    // One secret may be part of another.
    this.#maskers = entries.sort((a, b) => b[1].length - a[1].length).map(([name, value]) => maskerOf(name, value));
  }

  valueOf(name: string): string {
    const value = this.#values.get(name.toUpperCase().replace(PREFIX, ''));
    if (value !== undefined) return value;
    throw new DaError(
      'NOT_FOUND',
      `there is no secret ${quote(name)}; the secrets are: ${[...this.#values.keys()].join(', ') || 'none'}`,
      `Ask the user to set ${PREFIX}<NAME> in the server's environment.`,
    );
  }

  /** Masks every string in plain data. */
  mask<T>(value: T): T {
    if (this.#maskers.length === 0 || typeof value !== 'object' || value === null) {
      return typeof value === 'string'
        ? (this.#maskers.reduce<string>((text, masker) => masker(text), value) as T)
        : value;
    }
    if (ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map((member) => this.mask(member)) as T;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, this.mask(member)])) as T;
  }
}
