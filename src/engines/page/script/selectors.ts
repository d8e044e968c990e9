import { centerOf } from '../../../base/geometry.ts';
import { MAX_PREVIEW_LENGTH, MAX_VALUE_LENGTH } from '../../../desktop/accessibility.ts';
import type { Match, Matches, Query, Selection } from '../../../desktop/webview.ts';
import type { Reached, Refusal } from '../requests.ts';
import { focus, insert, reveal, selectContent, takesText } from './actions.ts';
import { contentOf, roleOf, statesOf, tidy } from './meaning.ts';
import { is, textOf } from './nodes.ts';
import { boxOf, coverOf, isDrawn, shownPart } from './places.ts';

const MAX_MATCHES = 20;
const MAX_NAMED = 5;
const MAX_HINT_LENGTH = 40;

interface Found {
  readonly element: Element;
  readonly index: number;
}

const hint = (element: Element): string =>
  `<${element.localName}> ${JSON.stringify(tidy(textOf(element)).slice(0, MAX_HINT_LENGTH))}`;

function find({ selector, index: wanted }: Selection): Found[] | undefined {
  try {
    const all = [...document.querySelectorAll(selector)].map((element, index) => ({ element, index }));
    return wanted === undefined ? all : all.slice(wanted, wanted + 1);
  } catch {
    return undefined;
  }
}

function describe({ element, index }: Found, longest: number, attributeName?: string): Match {
  const isSecret = roleOf(element) === 'password' && attributeName?.toLowerCase() === 'value';
  const attribute = attributeName === undefined || isSecret ? undefined : element.getAttribute(attributeName);
  const text = textOf(element);
  const value = contentOf(element);
  return {
    index,
    tag: element.localName,
    isVisible: isDrawn(element),
    text: text.slice(0, longest),
    ...(value !== undefined && { value: value.slice(0, longest) }),
    ...(attribute !== undefined && { attribute: attribute?.slice(0, longest) ?? null }),
    states: statesOf(element),
    ...([text, value, attribute].some((part) => part && part.length > longest) && { isCut: true }),
  };
}

export function query({ text, attribute, ...selection }: Query): Matches | Refusal {
  const wanted = tidy(text ?? '').toLowerCase();
  const found = find(selection)?.filter(
    ({ element }) => !wanted || tidy(textOf(element)).toLowerCase().includes(wanted),
  );
  if (!found) return { refusal: 'invalid' };
  const longest = found.length === 1 ? MAX_VALUE_LENGTH : MAX_PREVIEW_LENGTH;
  return {
    count: found.length,
    visibleCount: found.filter(({ element }) => isDrawn(element)).length,
    matches: found.slice(0, MAX_MATCHES).map((match) => describe(match, longest, attribute)),
  };
}

function theOne(selection: Selection): Found | Refusal {
  const found = find(selection);
  if (!found) return { refusal: 'invalid' };
  const drawn = found.filter(({ element }) => isDrawn(element));
  if (drawn.length === 0) return { refusal: found.length > 0 ? 'hidden' : 'missing' };
  if (drawn.length === 1) return statesOf(drawn[0].element).includes('disabled') ? { refusal: 'disabled' } : drawn[0];
  const named = drawn.slice(0, MAX_NAMED).map(({ element, index }) => `${index} ${hint(element)}`);
  return { refusal: 'several', detail: `${drawn.length} elements, such as ${named.join(', ')}` };
}

export function reach(selection: Selection): Reached | Refusal {
  const found = theOne(selection);
  if ('refusal' in found) return found;
  const { element } = found;
  const coverNow = (): Element | undefined => coverOf(element, centerOf(shownPart(element) ?? boxOf(element)));
  if (!shownPart(element) || coverNow()) reveal(element);
  const cover = coverNow();
  if (cover) return { refusal: 'covered', detail: hint(cover) };
  return { ...describe(found, MAX_HINT_LENGTH), among: document.querySelectorAll(selection.selector).length };
}

export function edit(selection: Selection, clear: boolean): Match | Refusal {
  const found = theOne(selection);
  if ('refusal' in found) return found;
  const { element } = found;
  if (!takesText(element) || !focus(element)) return { refusal: 'uneditable' };
  selectContent(element);
  const length = is(element, 'input') || is(element, 'textarea') ? element.value.length : textOf(element).length;
  if (clear && length > 0) insert('');
  // Unlike `setSelectionRange`, this also serves email and number fields.
  else getSelection()?.modify('move', 'forward', 'documentboundary');
  return describe(found, 0);
}
