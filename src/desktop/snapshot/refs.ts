import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { quote } from '../../base/errors.ts';
import { type Element, identityOf } from '../elements/element.ts';
import { twinKey } from '../elements/rows.ts';
import type { Survey } from '../elements/survey.ts';
import {
  fixedSurroundings,
  follow,
  isAmong,
  isInRow,
  type Reference,
  referenceTo,
  stale,
} from '../resolve/reference.ts';

const MAX_REFS = 10_000;
const PREFIX_LETTERS = 'bcdfghjkmnpqrtvwxz';

const keyOf = ({ window, control }: Element): string | undefined =>
  control && `${window?.id} ${window?.pid} ${identityOf(control)}`;

function onlyIn(look: Survey, other: Survey): Element[] {
  const shared = new Set(other.visible.map(keyOf));
  return look.visible.filter((element) => !shared.has(keyOf(element)));
}

const appearanceOf = ({ kind, name, value, box }: Element): unknown => ({ kind, name, value, box });

/** The short names of elements. A ref never comes to mean another thing, so all clients can share one store. */
export class Refs {
  /** Random, so that a ref from before a restart does not match a new one. */
  readonly prefix = [0, 1].map(() => PREFIX_LETTERS[Math.floor(Math.random() * PREFIX_LETTERS.length)]).join('');
  readonly #references = new LRUCache<string, Reference>({ max: MAX_REFS });
  readonly #refOfControl = new LRUCache<string, string>({ max: MAX_REFS });
  #count = 0;

  find(ref: string): Reference | undefined {
    return this.#references.get(ref.trim().toLowerCase().replace(/^#/, ''));
  }

  get(ref: string): Reference {
    const reference = this.find(ref);
    if (!reference) throw stale(`this server has no ref ${quote(ref)}`);
    return reference;
  }

  /** Gives each element its ref. One that is still the same as under any of the `earlier` refs keeps that. */
  assign(
    elements: readonly Element[],
    survey: Survey,
    lastInput: number,
    earlier: Iterable<string> = [],
  ): Map<Element, string> {
    const followed = this.#followByOcr(earlier, survey);
    const refs = new Map<Element, string>();
    for (const element of elements) {
      const key = keyOf(element);
      const known = key ? this.#refOfControl.get(key) : followed.get(element);
      const then = known === undefined ? undefined : this.#references.peek(known);
      const now = referenceTo(element, survey);
      const isSame =
        known !== undefined &&
        then !== undefined &&
        isInRow(element, then.row, survey) &&
        isAmong(fixedSurroundings(then, lastInput), survey);
      const ref = isSame ? known : `${this.prefix}${++this.#count}`;
      // Whoever holds the ref may know it by the row as it was first seen.
      this.#references.set(ref, isSame && then.row.texts.length > 0 ? { ...now, row: then.row } : now);
      if (key) this.#refOfControl.set(key, ref);
      refs.set(element, ref);
    }
    return refs;
  }

  /**
   * A program may make its controls anew as they scroll back into view. Between two looks at one scroll position, the new
   * ones take over the refs, but only if all of them show just what the old ones did.
   */
  carryOver(before: Survey, after: Survey): void {
    const [gone, made] = [onlyIn(before, after), onlyIn(after, before)];
    if (!isDeepStrictEqual(gone.map(appearanceOf), made.map(appearanceOf))) return;
    for (const [at, element] of made.entries()) {
      const ref = this.#refOfControl.get(keyOf(gone[at]) ?? '');
      const then = ref && this.#references.peek(ref);
      if (!then) continue;
      this.#references.set(ref, { ...referenceTo(element, after), row: then.row });
      this.#refOfControl.set(keyOf(element) ?? '', ref);
    }
  }

  #followByOcr(earlier: Iterable<string>, survey: Survey): Map<Element, string> {
    const byKey = Map.groupBy(survey.elements, twinKey);
    const refs = new Map<Element, string>();
    for (const ref of earlier) {
      const then = this.#references.peek(ref);
      const now = then && !then.element.control && follow(then, survey, byKey.get(twinKey(then.element)) ?? []);
      if (now && !refs.has(now)) refs.set(now, ref);
    }
    return refs;
  }
}
