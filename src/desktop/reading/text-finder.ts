import { pause } from '../../base/async.ts';
import { quote } from '../../base/errors.ts';
import type { Frame } from '../../base/frame.ts';
import { centerOf, describeRect, type Rect } from '../../base/geometry.ts';
import type { Element } from '../../vision/elements.ts';
import type { Kind } from '../../vision/kinds/classify.ts';
import { rankByNearness } from '../../vision/match/nearness.ts';
import type { Query } from '../../vision/match/query.ts';
import { findMatches, type Match, nearestElements } from '../../vision/match/search.ts';
import type { Reading, ReadRequest, ScreenReader } from '../../vision/reader.ts';
import type { Desktop } from '../desktop.ts';
import { resolveScope, type Scope, type Sight, sightOf } from '../scope.ts';
import { waitUntil } from '../waiting.ts';
import { Stack } from '../windows/stack.ts';
import { type PlacedControl, readTrees } from './controls.ts';
import { elementOf, showsItsName, withNamed } from './named-matches.ts';

/** Programs draw their answer to an action within this time. */
const READ_AHEAD_MS = 1500;
const READ_AHEAD_DELAY_MS = 60;
const MOST_NEAREST = 5;

export interface Search {
  readonly query: Query;
  readonly near?: Query;
  readonly kind?: Kind;
  readonly lang?: string;
  /** Leaves out names that do not show, such as an icon button's. */
  readonly isShownOnly?: boolean;
}

export interface Findings {
  readonly matches: readonly Match[];
  /** Says why there is no match, with the nearest texts. */
  explain(): string;
}

/** Mirrored displays are read once. */
function areasOf({ area, layout }: Scope): Rect[] {
  const areas = area ? [area] : layout.displays.map((display) => display.area);
  return [...new Map(areas.map((one) => [describeRect(one), one])).values()];
}

function explainMiss(elements: readonly Element[], query: Query, what: string, sight: Sight): string {
  const nearest = nearestElements(elements, query, MOST_NEAREST).map(({ text, kind }) => `${quote(text)} (${kind})`);
  return `${what}; ${nearest.length > 0 ? `the nearest texts are ${nearest.join(', ')}` : 'no text is there'}${sight.note ? `. ${sight.note}` : ''}`;
}

/** Reads and searches what the desktop shows. */
export class TextFinder {
  readonly #desktop: Desktop;
  readonly #loadReader: () => Promise<ScreenReader>;
  #reader: Promise<ScreenReader> | undefined;
  #lastLang: string | undefined;
  #readingAhead: AbortController | undefined;

  constructor(desktop: Desktop, loadReader: () => Promise<ScreenReader>) {
    this.#desktop = desktop;
    this.#loadReader = loadReader;
  }

  async list(
    scope: Scope,
    lang: string | undefined,
    signal: AbortSignal,
    onFrame?: (frame: Frame) => void,
  ): Promise<{ elements: Element[]; note?: string }> {
    const sight = await sightOf(this.#desktop, scope);
    const all = await this.#read(scope, { lang, signal, onFrame }, (reading) => reading.elements());
    const elements = all.filter(({ box }) => sight.includes(centerOf(box)));
    return { elements, note: elements.length < all.length ? sight.note : undefined };
  }

  async find(scope: Scope, { query, near, kind, lang, isShownOnly }: Search, signal: AbortSignal): Promise<Findings> {
    const sight = await sightOf(this.#desktop, scope);
    return this.#read(scope, { lang, signal }, async (reading) => {
      const inSight = (): Element[] => reading.elements().filter(({ box }) => sight.includes(centerOf(box)));
      const readOf = (wanted: Query): Match[] =>
        findMatches(reading.elements(), wanted).filter(({ center }) => sight.includes(center));
      // No name beats a whole text that shows, so the programs are asked only when there is none, or more is wanted.
      const isPlain = !near && !kind && readOf(query)[0]?.rank === 0;
      const controls = isPlain
        ? []
        : (await this.#controls(scope)).filter((control) => !isShownOnly || showsItsName(control));
      const matchesOf = (wanted: Query): Match[] => withNamed(readOf(wanted), controls, wanted);
      for (const wanted of near ? [near, query] : [query])
        await reading.lookCloserFor(wanted, matchesOf(wanted).length === 0);

      // What has a name but shows no text is an icon too.
      const isOfKind = ({ element, rank }: Match): boolean =>
        kind === undefined || element.kind === kind || (kind === 'icon' && !Number.isInteger(rank));
      const ofKind = matchesOf(query).filter(isOfKind);
      const found = ofKind.length > 0 ? ofKind : readOf(query).filter(isOfKind);
      const anchors = near ? matchesOf(near) : [];
      const elements = inSight();
      const named = controls.flatMap((control) => elementOf(control) ?? []);
      const what = `${kind ? `the ${kind} ` : ''}${quote(query.text)}`;
      if (near && anchors.length === 0) {
        return {
          matches: [],
          explain: () => explainMiss(elements, near, `${quote(near.text)}, given as near, is not on screen`, sight),
        };
      }
      return {
        matches: near ? rankByNearness(found, anchors, elements) : found,
        explain: () =>
          explainMiss(
            [...named, ...elements],
            query,
            near && found.length > 0
              ? `${what} is only in other rows than ${quote(near.text)}`
              : `${what} is not on screen`,
            sight,
          ),
      };
    });
  }

  /** After an action, reads what it changes, so that the next look is ready. Only once text has been asked for. */
  readAhead(): void {
    this.stopReadingAhead();
    if (!this.#reader) return;
    this.#readingAhead = new AbortController();
    // Whatever goes wrong here will show in the next call that needs it.
    this.#followChanges(this.#readingAhead.signal).catch(() => undefined);
  }

  stopReadingAhead(): void {
    this.#readingAhead?.abort();
  }

  async close(): Promise<void> {
    this.stopReadingAhead();
    await (await this.#reader)?.close();
  }

  /** All that these very pixels show, whichever window it is in. */
  async readFrame(frame: Frame, signal: AbortSignal): Promise<Element[]> {
    this.stopReadingAhead();
    const capture: ReadRequest['capture'] = async (_, show) => show(frame);
    return (await this.#loaded()).read({ areas: [frame.area], capture, signal }, (reading) => reading.elements());
  }

  #loaded(): Promise<ScreenReader> {
    this.#reader ??= this.#loadReader().catch((error: unknown) => {
      this.#reader = undefined;
      throw error;
    });
    return this.#reader;
  }

  async #controls(scope: Scope): Promise<PlacedControl[]> {
    return (await readTrees(this.#desktop, scope, await Stack.of(this.#desktop))).flatMap(({ controls }) => controls);
  }

  async #followChanges(signal: AbortSignal): Promise<void> {
    await pause(READ_AHEAD_DELAY_MS, signal);
    const screen = await this.#desktop.need('screen');
    await waitUntil(
      { timeoutMs: READ_AHEAD_MS, intervalMs: READ_AHEAD_MS / 3, signal, watch: screen.watch?.bind(screen) },
      async () =>
        this.#read(
          await resolveScope(this.#desktop, {}),
          { lang: this.#lastLang, signal, isBackground: true },
          () => undefined,
        ),
    );
  }

  async #read<T>(
    scope: Scope,
    { onFrame, ...request }: Omit<ReadRequest, 'areas' | 'capture'> & { onFrame?: (frame: Frame) => void },
    use: (reading: Reading) => T | Promise<T>,
  ): Promise<T> {
    if (!request.isBackground) this.stopReadingAhead();
    const capture: ReadRequest['capture'] = (area, show) =>
      this.#desktop.withFrame(scope.layout, area, (frame) => {
        onFrame?.(frame);
        show(frame);
      });
    const result = await (await this.#loaded()).read({ ...request, areas: areasOf(scope), capture }, use);
    this.#lastLang = request.lang;
    return result;
  }
}
