// One search of one look: the name rule, the kind, the ranking and `near`.
import { quote } from '../../base/errors.ts';
import { foldText } from '../../vision/match/folding.ts';
import type { Query } from '../../vision/match/query.ts';
import { unlikeness } from '../../vision/match/search.ts';
import type { Element } from '../elements/element.ts';
import { CLOSENESS, wordsOf } from '../elements/names.ts';
import type { Survey } from '../elements/survey.ts';
import { isOfKind, type Match, matchesIn, type Wanted, wantedOf } from './matching.ts';
import { near } from './near.ts';
import { type Purpose, type Ranked, ranked } from './ranking.ts';
import { fieldsHeadedBy } from './table-fields.ts';

export interface NameArguments {
  readonly name: string;
  readonly kind?: string;
  readonly near?: string;
  readonly exact?: boolean;
  readonly fuzzy?: boolean;
}

export interface Findings {
  /** Best first. */
  readonly matches: readonly Ranked[];
  /** Says why there is none, with the nearest texts. */
  explain(): string;
}

const MAX_NEAREST = 5;
const MAX_COMPARED_LENGTH = 200;

/** The elements most like a name: those that share the most words with it, and among those the least different. */
function nearestTo({ name, query }: Wanted, elements: readonly Element[]): Element[] {
  const words = wordsOf(name.text);
  const textOf = (element: Element): string => (element.name || element.value || '').slice(0, MAX_COMPARED_LENGTH);
  const scored = [...new Map(elements.map((element) => [textOf(element), element]))]
    .filter(([text]) => text !== '')
    .map(([text, element]) => {
      const own = new Set(wordsOf(text));
      const difference = query ? Math.min(1, unlikeness(foldText(text), query)) : 0;
      return { element, score: difference + text.length / 1000 - 2 * words.filter((word) => own.has(word)).length };
    });
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, MAX_NEAREST)
    .map(({ element }) => element);
}

export class Search {
  readonly args: NameArguments;
  readonly wanted: Wanted;
  readonly anchor: Wanted | undefined;
  readonly purpose: Purpose;

  constructor(args: NameArguments, purpose: Purpose) {
    this.args = args;
    this.wanted = wantedOf(args.name, args);
    this.anchor = args.near === undefined ? undefined : wantedOf(args.near, args);
    this.purpose = purpose;
  }

  /** What OCR should look out for. */
  get queries(): Query[] {
    return [this.anchor?.query, this.wanted.query].filter((query) => query !== undefined);
  }

  get description(): string {
    return `${this.args.kind ? `the ${this.args.kind} ` : ''}${quote(this.args.name)}`;
  }

  /** `isAllowed` says which matches count. `elements` are by default those that show. */
  in(survey: Survey, isAllowed: (match: Match) => boolean, elements = survey.visible): Findings {
    const hasOcr = survey.readings.length > 0;
    const named = matchesIn(survey, elements, this.wanted);
    const isForField = this.purpose === 'set' || this.purpose === 'focus' || this.args.kind === 'input';
    const all = isForField ? named.flatMap((match) => fieldsHeadedBy(match, elements) ?? match) : named;
    const usable = all.filter((match) => isOfKind(match, this.args.kind, hasOcr) && isAllowed(match));
    const found = ranked(usable, survey, this.purpose);
    const miss = (cause: string, wanted: Wanted) => (): string => {
      const nearest = nearestTo(wanted, elements).map(
        ({ name, value, kind }) => `${quote(name || value || '')} (${kind})`,
      );
      const hint = nearest.length > 0 ? `the nearest texts are ${nearest.join(', ')}` : 'no text is there';
      return [`${cause}; ${hint}`, ...survey.notes].join('. ');
    };
    const isOnlyPart = all.length > 0 && all.every(({ extent }) => extent === 'words' || extent === 'joined');
    const absence = `${this.description} is ${isOnlyPart ? 'only part of a longer text' : 'not on screen'}`;
    if (!this.anchor || found.length === 0) return { matches: found, explain: miss(absence, this.wanted) };
    const anchors = this.#anchorsIn(survey, elements, this.anchor);
    const anchorText = quote(this.anchor.name.text);
    if (anchors.length === 0)
      return { matches: [], explain: miss(`${anchorText}, given as near, is not on screen`, this.anchor) };
    // A whole match in another row must not give way to a part of a text in this one.
    const rivals = found.filter(({ rank }) => this.purpose === 'look' || rank[0] === found[0].rank[0]);
    const { window } = anchors[0].element;
    const cover = window && survey.view.stack.coverOf(window);
    const cause = cover
      ? `${this.description} cannot be seen in the row of ${anchorText}, whose window is partly under ${quote(cover.title)}`
      : `${this.description} is only in other rows than ${anchorText}`;
    return { matches: near(rivals, anchors, survey), explain: miss(cause, this.wanted) };
  }

  /** Every place that has the anchor equally well counts, whichever window or kind of element it is in. */
  #anchorsIn(survey: Survey, elements: readonly Element[], anchor: Wanted): Match[] {
    const matches = matchesIn(survey, elements, anchor).filter(({ extent }) => extent !== 'joined');
    const grade = ({ extent, closeness, isStray }: Match): number =>
      (closeness === CLOSENESS.fuzzy ? 4 : 0) + (isStray ? 2 : 0) + (extent === 'words' ? 1 : 0);
    const best = Math.min(...matches.map(grade));
    return matches.filter((match) => grade(match) === best);
  }
}
