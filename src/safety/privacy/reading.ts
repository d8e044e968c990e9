// Masks secrets in OCR's text before anything searches or cuts it, so that no query can spell one out.
import { centerOf, contains, sameRect, union } from '../../base/geometry.ts';
import { guarded } from '../../base/guarded.ts';
import { MisreadSecret } from '../../base/secrets/misread.ts';
import type { Span } from '../../base/secrets/secret.ts';
import { maskAcross, placeholderOf } from '../../base/secrets/spans.ts';
import type { Secrets } from '../../base/secrets.ts';
import type { Element } from '../../vision/elements.ts';
import { textOf } from '../../vision/ocr/transcript.ts';
import type { PlacedWord } from '../../vision/phrases.ts';
import type { ScreenReader } from '../../vision/reader.ts';
import { fieldsHolding } from './split-fields.ts';

/** A secret that ran through several words becomes one word. */
function withWords(element: Element, texts: readonly string[]): Element {
  const words: PlacedWord[] = [];
  for (const [index, { box }] of element.readings[0].entries()) {
    const last = words.at(-1);
    const [placeholder] = /^\[secret [^\]]+\]/.exec(texts[index]) ?? [];
    if (placeholder && last?.text.endsWith(placeholder))
      words[words.length - 1] = {
        text: last.text + texts[index].slice(placeholder.length),
        box: union([last.box, box]),
      };
    else words.push({ text: texts[index], box });
  }
  return { ...element, text: textOf(words), readings: [words] };
}

function replaced(element: Element, name: string): Element {
  return withWords(
    element,
    element.readings[0].map(() => placeholderOf(name)),
  );
}

/** The keys of a keypad or the links to pages may spell a secret in order, and are not it. */
const isKey = ({ kind, text }: Element): boolean => text.length === 1 && kind !== 'input';

const findMisread = (text: string, secrets: Secrets): Span[] =>
  secrets.all.flatMap((secret) => new MisreadSecret(secret).find(text));

const maskMisread = (text: string, secrets: Secrets): string =>
  maskAcross([text], (whole) => findMisread(whole, secrets))[0];

/** A field repeats its label and, if it has several lines, their text. */
function withMaskedRepeats(element: Element, masked: ReadonlyMap<Element, Element>, secrets: Secrets): Element {
  const { field, readings, box } = element;
  if (!field) return element;
  const label = field.label && { ...field.label, text: maskMisread(field.label.text, secrets) };
  if (readings.length > 0) return { ...element, field: { ...field, label } };
  let { text } = element;
  for (const [line, hidden] of masked)
    if (contains(box, centerOf(line.box))) text = text.replaceAll(line.text, () => hidden.text);
  return { ...element, text: maskMisread(text, secrets), field: { ...field, label } };
}

export function maskElements(elements: readonly Element[], secrets: Secrets): Element[] {
  const find = (text: string): Span[] => findMisread(text, secrets);
  const texts = elements.filter((element) => element.readings.length > 0 && !isKey(element));
  const words = maskAcross(
    texts.flatMap(({ readings }) => readings[0].map(({ text }) => text)),
    find,
  );
  const masked = new Map<Element, Element>();
  let start = 0;
  for (const element of texts) {
    const [likeliest, ...others] = element.readings;
    const own = words.slice(start, start + likeliest.length);
    start += likeliest.length;
    const [inOther] = others.flatMap((reading) => find(textOf(reading)));
    if (own.some((word, index) => word !== likeliest[index].text)) masked.set(element, withWords(element, own));
    else if (inOther) masked.set(element, replaced(element, inOther.name));
  }
  const wasTypedIn = ({ box }: Element): boolean =>
    secrets.typedFields.some((field) => contains(field.box, centerOf(box)));
  const fields = texts.filter((element) => element.kind === 'input' || wasTypedIn(element));
  const values = fields.map(({ text }) => text);
  for (const secret of secrets.all) {
    const misread = new MisreadSecret(secret);
    for (const place of fieldsHolding(values, (text, first) => misread.fills(text, wasTypedIn(fields[first]))))
      masked.set(fields[place], replaced(fields[place], secret.name));
  }
  return elements.map((element) => withMaskedRepeats(masked.get(element) ?? element, masked, secrets));
}

/** A reader whose elements have placeholders in place of the secrets. */
export function hidingSecrets(reader: ScreenReader, secrets: Secrets): ScreenReader {
  if (secrets.isEmpty) return reader;
  return guarded(
    reader,
    {},
    {
      read: (request, use) =>
        reader.read(request, (reading) => {
          // A search asks many times, and the elements change only when it has looked closer.
          let seen: readonly Element[] = [];
          let masked: Element[] = [];
          function elements(): Element[] {
            const now = reading.elements();
            if (now.length !== seen.length || now.some((element, index) => element !== seen[index])) {
              seen = now;
              masked = maskElements(now, secrets);
            }
            return [...masked];
          }
          async function readField(field: Element): Promise<string[]> {
            const now = elements().find(({ box }) => sameRect(box, field.box));
            if (now && secrets.placeholdersIn(now.text).length > 0) return [now.text];
            return (await reading.readField(field)).map((text) => maskMisread(text, secrets));
          }
          return use(guarded(reading, {}, { elements, readField }));
        }),
    },
  );
}
