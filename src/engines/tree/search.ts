// Picks the controls that a search is for, with enough of their surroundings to tell twins apart.
import type { Control } from '../../desktop/accessibility.ts';

/** A container with more controls than this is a list of cards, not one card. */
const MAX_CARD_SIZE = 40;
/** Where nothing groups them, a control's heading or label stands just before it, and a label's field just after. */
const NEIGHBOURS = 3;
const MAX_RESULTS = 20_000;

interface Span {
  readonly first: number;
  last: number;
}

/** The indexes of the first and the last control inside each ancestor. */
function spansOf(controls: readonly Control[]): Map<string, Span> {
  const spans = new Map<string, Span>();
  controls.forEach(({ ancestors = [] }, index) => {
    for (const { id } of ancestors) {
      const span = spans.get(id);
      if (span) span.last = index;
      else spans.set(id, { first: index, last: index });
    }
  });
  return spans;
}

/** `controls` are all those of a window, in the document's order. A sheet's cell is also found by what it shows. */
export function matchesWithContext(controls: readonly Control[], isWanted: (name: string) => boolean): Control[] {
  const matches = controls.flatMap(({ role, name, value }, index) =>
    (name !== '' && isWanted(name)) || (role === 'cell' && value && isWanted(value)) ? index : [],
  );
  if (matches.length === 0) return [];
  const spans = spansOf(controls);
  const kept = new Set<number>();
  for (const index of matches) {
    // A match without its surroundings could be taken for one in another row, so the two are left out together.
    if (kept.size >= MAX_RESULTS) break;
    const around = (controls[index].ancestors ?? []).flatMap(({ id, kind }) => {
      const span = spans.get(id);
      return span && (kind === 'row' || span.last - span.first < MAX_CARD_SIZE) ? span : [];
    });
    const card = around.find(({ first, last }) => last - first < MAX_CARD_SIZE) ?? around.at(-1);
    const first = Math.max(0, Math.min(card?.first ?? index, index - NEIGHBOURS));
    const last = Math.min(controls.length - 1, Math.max(card?.last ?? index, index + NEIGHBOURS));
    for (let at = first; at <= last; at++) kept.add(at);
  }
  return controls.filter((_, index) => kept.has(index));
}
