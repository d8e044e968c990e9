// Masks secrets in titles and accessibility trees before anything searches, cuts or pages them.
import { centerOf, contains, type Rect } from '../../base/geometry.ts';
import { guarded } from '../../base/guarded.ts';
import { MIN_LENGTH_REFORMATTED } from '../../base/secrets/secret.ts';
import { maskAcross, placeholderOf } from '../../base/secrets/spans.ts';
import type { Secrets } from '../../base/secrets.ts';
import { type Accessibility, type DocumentPart, MAX_PREVIEW_LENGTH } from '../../desktop/accessibility.ts';
import type { Engine, WindowInfo } from '../../desktop/engine.ts';
import { fieldsHolding } from './split-fields.ts';

type Part = DocumentPart & { readonly area?: Rect };

/** A field may show its value with marks of its own, as in (555) 010-0199. */
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
const isField = ({ role }: Part): boolean => role === 'input';

/** A preview may end in the middle of a secret. */
function maskText(text: string, secrets: Secrets): string {
  return text.length < MAX_PREVIEW_LENGTH - 1 ? secrets.mask(text) : secrets.mask(`${text}…`).replace(/…$/, '');
}

/** The secret's name for each field that holds a part of one, or holds it in a form that only its place gives away. */
function splitSecrets(parts: readonly Part[], window: WindowInfo, secrets: Secrets): Map<Part, string> {
  const fields = parts.filter(isField);
  const values = fields.map(({ value = '' }) => (value.length < MAX_PREVIEW_LENGTH - 1 ? lettersOf(value) : ''));
  const typed = secrets.typedFieldsIn(window);
  const wasTypedIn = fields.map(({ area }) => area && typed.some(({ box }) => contains(area, centerOf(box))));
  const found = new Map<Part, string>();
  for (const { name, value } of secrets.all) {
    const letters = lettersOf(value);
    const isSecret = (text: string, first: number): boolean =>
      text === letters || Boolean(wasTypedIn[first] && letters.includes(text));
    for (const place of fieldsHolding(values, isSecret)) found.set(fields[place], name);
    // A short secret is not found inside a longer word, unless this is where it was typed.
    for (const [place, field] of fields.entries())
      if (wasTypedIn[place] && secrets.mask(field.value)?.includes(value)) found.set(field, name);
  }
  return found;
}

function maskParts<T extends Part>(parts: readonly T[], window: WindowInfo, secrets: Secrets): T[] {
  const split = splitSecrets(parts, window, secrets);
  // Running text may be cut into several labels or cells. Single characters are more likely keys or links to pages.
  const texts = parts.filter(({ role, name }) => (role === 'label' || role === 'cell') && name.length > 1);
  const joined = maskAcross(
    texts.map(({ name }) => name),
    (whole) => secrets.find(whole).filter(({ start, end }) => end - start >= MIN_LENGTH_REFORMATTED),
  );
  const names = new Map(texts.map((part, index) => [part, joined[index]]));
  return parts.map((part) => {
    const secret = split.get(part);
    const value = secret === undefined ? part.value && maskText(part.value, secrets) : placeholderOf(secret);
    return { ...part, name: maskText(names.get(part) ?? part.name, secrets), ...(value !== undefined && { value }) };
  });
}

function maskingTrees(inner: Accessibility, secrets: Secrets): Accessibility {
  const { read, search, inspect, options, readAll, unopened } = guarded(inner, {});

  /** Whether one box holds a part of a secret shows only beside the others, so the window is read if it may. */
  async function maskApart<T extends Part>(parts: readonly T[], window: WindowInfo): Promise<T[]> {
    const mayBePart = (part: Part): boolean => {
      const letters = isField(part) ? lettersOf(part.value ?? '') : '';
      return letters !== '' && secrets.all.some(({ value }) => lettersOf(value).includes(letters));
    };
    const others = read && parts.some(mayBePart) ? (await read(window)).controls : [];
    const names = new Map(Array.from(splitSecrets(others, window, secrets), ([{ id }, name]) => [id, name]));
    return maskParts(parts, window, secrets).map((part) => {
      const name = names.get(part.id);
      return name === undefined ? part : { ...part, value: placeholderOf(name) };
    });
  }

  return guarded(
    inner,
    {},
    {
      read:
        read &&
        (async (window, ...rest) => {
          const tree = await read(window, ...rest);
          const covered = tree.covered && maskParts(tree.covered, window, secrets);
          return { ...tree, controls: maskParts(tree.controls, window, secrets), covered };
        }),
      readAll:
        readAll &&
        (async (window, ...rest) => {
          const tree = await readAll(window, ...rest);
          return tree && { ...tree, parts: await maskApart(tree.parts, window) };
        }),
      search:
        search &&
        (async (window, isWanted, ...rest) =>
          maskApart(await search(window, (name) => isWanted(secrets.mask(name)), ...rest), window)),
      inspect:
        inspect &&
        (async (window, ...rest) => {
          const control = await inspect(window, ...rest);
          return control && (await maskApart([control], window))[0];
        }),
      unopened: unopened && (async (window, ...rest) => maskParts(await unopened(window, ...rest), window, secrets)),
      options: options && (async (...args) => secrets.mask(await options(...args))),
    },
  );
}

export function maskingSecrets(engine: Engine, secrets: Secrets): Engine {
  const { windows, accessibility } = engine;
  return guarded(
    engine,
    {},
    {
      windows:
        windows &&
        guarded(
          windows,
          {},
          {
            list: async () =>
              (await windows.list()).map((window) => ({ ...window, title: secrets.mask(window.title) })),
          },
        ),
      accessibility: accessibility && maskingTrees(accessibility, secrets),
    },
  );
}
