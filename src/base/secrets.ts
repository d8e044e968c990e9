import { AppNames } from './app-names.ts';
import { DaError, quote, UsageError } from './errors.ts';
import { moved, type Rect } from './geometry.ts';
import { Secret, type Span } from './secrets/secret.ts';
import { joinSpans, maskSpans, placeholderOf } from './secrets/spans.ts';

export const SECRET_PREFIX = 'DA_MCP_SECRET_';
/** These bind a secret to where it may be typed. They lie outside `SECRET_PREFIX`, so that no secret can be taken for one. */
export const APP_BINDING_PREFIX = 'DA_MCP_APP_FOR_';
export const TITLE_BINDING_PREFIX = 'DA_MCP_TITLE_FOR_';

const MAX_TYPED_FIELDS = 32;

export function withoutSecrets(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => !name.toUpperCase().startsWith(SECRET_PREFIX)),
  );
}

/** The environment for the server's own workers and helpers: without the secrets, and without the client's options for Node. */
export function helperEnvironment(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(withoutSecrets(environment)).filter(([name]) => name.toUpperCase() !== 'NODE_OPTIONS'),
  );
}

/** The variables with this prefix that are not empty, by the rest of their names. */
function variablesAfter(prefix: string, environment: NodeJS.ProcessEnv): Map<string, string> {
  return new Map(
    Object.entries(environment).flatMap(([variable, value]) =>
      variable.toUpperCase().startsWith(prefix) && value?.trim()
        ? [[variable.slice(prefix.length).toUpperCase(), value] as const]
        : [],
    ),
  );
}

/** Whether a title has these words, and not as part of a longer word or host name. */
function hasWords(title: string, words: string): boolean {
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
  const literal = fold(words).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return new RegExp(String.raw`(?<![\p{L}\p{N}]-?)${literal}(?![.-]?[\p{L}\p{N}])`, 'u').test(fold(title));
}

interface PlacedWindow {
  readonly id: number;
  readonly title: string;
  readonly area: Rect;
}

/** A field into which a secret was typed, and its window, as they were then. */
export interface TypedField {
  readonly window: PlacedWindow;
  readonly box: Rect;
}

/** The values of the DA_MCP_SECRET_ variables, which can be typed but never read. */
export class Secrets {
  readonly all: readonly Secret[];
  readonly #apps: ReadonlyMap<string, string>;
  readonly #titles: ReadonlyMap<string, string>;
  #typedFields: readonly TypedField[] = [];

  constructor(environment: NodeJS.ProcessEnv) {
    const values = variablesAfter(SECRET_PREFIX, environment);
    this.all = Array.from(values, ([name, value]) => new Secret(name, value));
    const bindings = (prefix: string): Map<string, string> => {
      const found = variablesAfter(prefix, environment);
      const stray = [...found.keys()].find((name) => !values.has(name));
      // With no secret at all, this is a command that a server has launched, or one run beside it.
      if (stray === undefined || values.size === 0) return found;
      throw new UsageError(`${prefix}${stray} binds no secret. The secrets are ${[...values.keys()].join(', ')}.`);
    };
    this.#apps = bindings(APP_BINDING_PREFIX);
    this.#titles = bindings(TITLE_BINDING_PREFIX);
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  get typedFields(): readonly TypedField[] {
    return this.#typedFields;
  }

  /** The fields of this window into which secrets were typed, placed as the window lies now. */
  typedFieldsIn({ id, area }: PlacedWindow): TypedField[] {
    return this.#typedFields.flatMap(({ window, box }) =>
      window.id === id ? { window, box: moved(box, area.x - window.area.x, area.y - window.area.y) } : [],
    );
  }

  noteTypedField(field: TypedField): void {
    this.#typedFields = [field, ...this.#typedFields].slice(0, MAX_TYPED_FIELDS);
  }

  /** `window` is where it is about to be typed, once that is known. A secret that is bound elsewhere is refused. */
  valueOf(name: string, window?: { readonly app: string; readonly title: string }): string {
    const secret = this.all.find((known) => known.name === name.toUpperCase().replace(SECRET_PREFIX, ''));
    if (!secret)
      throw new DaError(
        'NOT_FOUND',
        `there is no secret ${quote(name)}; the secrets are: ${this.all.map((known) => known.name).join(', ') || 'none'}`,
        `Ask the user to set ${SECRET_PREFIX}<NAME> in the server's environment.`,
      );
    if (window) this.#checkBinding(secret.name, window.app, window.title);
    return secret.value;
  }

  /** Where the secrets are in a text, in order. */
  find(text: string): Span[] {
    return joinSpans(
      this.all.flatMap((secret) => secret.find(text)),
      text,
    );
  }

  /** Where a text has placeholders such as `[secret BANK]`, in order. */
  placeholdersIn(text: string): Span[] {
    return Array.from(text.matchAll(/\[secret ([^[\]]+)\]/g)).flatMap(({ 1: name, index: start }) =>
      this.all.some((secret) => secret.name === name) ? { start, end: start + placeholderOf(name).length, name } : [],
    );
  }

  /** Masks every string in plain data. */
  mask<T>(value: T): T {
    if (this.isEmpty) return value;
    if (typeof value === 'string') return this.#maskText(value) as T;
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map((member) => this.mask(member)) as T;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, this.mask(member)])) as T;
  }

  /** A text may be masked more than once on its way out, so what lies inside a placeholder is left as it is. */
  #maskText(text: string): string {
    const spans = this.find(text);
    return spans.length === 0 ? text : maskSpans(text, joinSpans([...this.placeholdersIn(text), ...spans], text));
  }

  #checkBinding(name: string, app: string, title: string): void {
    const apps = this.#apps.get(name);
    const words = this.#titles.get(name);
    const refusal = (place: string, actual: string): DaError =>
      new DaError(
        'PERMISSION_DENIED',
        `the user lets the secret ${name} be typed only in ${place}, not in ${quote(actual)}, so nothing was typed`,
        'Type it there, or ask the user.',
      );
    if (apps && !new AppNames(apps.split(',')).includes(app)) throw refusal(`the app ${quote(apps)}`, app);
    if (words && !hasWords(title, words)) throw refusal(`a window whose title has ${quote(words)}`, title);
  }
}
