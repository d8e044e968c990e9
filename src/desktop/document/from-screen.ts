// Reads an area by OCR while the wheel turns through it.
import { DaError } from '../../base/errors.ts';
import { areaOf, centerOf, contains, grown, intersection, type Point, type Rect } from '../../base/geometry.ts';
import type { DesktopContext } from '../context.ts';
import type { OcrElement } from '../elements/element.ts';
import { pixelAt } from '../elements/from-pixels.ts';
import { surveyTrees } from '../elements/survey.ts';
import { ScreenWatch } from '../settling.ts';
import { SETTLE } from '../timing.ts';
import type { View } from '../view.ts';
import { linesOf, lineText, type Piece } from './lines.ts';
import { readByScrolling, type Scroller } from './scrolling.ts';

/** Turns the wheel at a pixel of the screen, as a step of the call. */
export type Wheel = (at: Point, notches: number, signal: AbortSignal) => Promise<void>;

export interface ScreenReading {
  readonly text: string;
  readonly notes: readonly string[];
}

export const SCROLL_LIMITS = { views: 2000, ms: 45_000 };
const RETURN_LIMIT_MS = 10_000;
/** The wheel's own step has waited for a first change already. */
const SETTLE_AFTER_SCROLL = {
  ...SETTLE.afterScroll,
  reactionMs: SETTLE.afterScroll.quietMs,
  timeoutMs: 1500,
  animationMs: 400,
};
/** Few enough that no line of a small pane scrolls past unseen. */
const SEARCH_NOTCHES = 2;
const FIELD_MARGIN = 4;
/** Where to try the wheel, as shares of the width. */
const COLUMNS = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.9, 0.02];

function pieceOf({ text, box, field, toggle }: OcrElement): Piece[] {
  if (text === '' || field?.type === 'password') return [];
  return [{ text: toggle ? `[${toggle.isChecked ? 'x' : ' '}] ${text}` : text, box }];
}

/** The areas over which the wheel would change a value. */
const wheelSensitiveAreas = (elements: readonly OcrElement[]): Rect[] =>
  elements.flatMap(({ field, tab, box }) => (tab ? box : field && /select|spin/.test(field.type) ? field.frame : []));

/** The largest table or text area, which is the likeliest thing to scroll. */
function mainArea(elements: readonly OcrElement[], area: Rect): Rect {
  const candidates = elements.flatMap(
    ({ cell, field }) => cell?.table ?? (field?.type === 'multiline' ? field.frame : []),
  );
  const [largest] = candidates.sort((a, b) => areaOf(b) - areaOf(a));
  return (largest && !contains(largest, centerOf(area)) && areaOf(largest) > areaOf(area) / 5 && largest) || area;
}

class ScreenScroller implements Scroller {
  readonly #context: DesktopContext;
  readonly #view: View;
  readonly #wheel: Wheel;
  /** Whatever scrolls passes under the pointer, so the whole width of each of these is avoided. */
  readonly #traps: Rect[] = [];
  #main: Rect | undefined;
  #point: Point | undefined;

  constructor(context: DesktopContext, view: View, wheel: Wheel) {
    this.#context = context;
    this.#view = view;
    this.#wheel = wheel;
  }

  /** The tree knows sliders and selects that OCR does not. */
  async learnTraps(): Promise<void> {
    const { visible } = await surveyTrees(this.#context, this.#view);
    for (const { kind, box, states } of visible) {
      const isField = kind === 'input' && !states.includes('multiline');
      if ((isField || kind === 'select' || kind === 'slider') && intersection(box, this.#view.area))
        this.#traps.push(box);
    }
  }

  async look(): Promise<Piece[]> {
    const { text, signal } = this.#context;
    const { elements } = await text.read(this.#view, { signal });
    this.#main ??= mainArea(elements, this.#view.area);
    this.#traps.push(...wheelSensitiveAreas(elements));
    return elements.flatMap(pieceOf);
  }

  async turn(notches: number, scrolling: Rect | undefined): Promise<boolean> {
    const { desktop, signal } = this.#context;
    const point = this.#safePoint(notches, scrolling);
    if (!point)
      throw new DaError('UNSUPPORTED', 'the wheel could change a value wherever it turned', 'Scroll it yourself.');
    this.#point = point;
    const watch = await ScreenWatch.begin(desktop, this.#view);
    await this.#wheel(point, notches, signal);
    return (await watch.settle(SETTLE_AFTER_SCROLL, signal)).changed !== undefined;
  }

  async turnBack(notches: number): Promise<void> {
    const point = this.#safePoint(0, undefined) ?? this.#point;
    if (notches === 0 || !point || !this.#point) return;
    const signal = AbortSignal.timeout(RETURN_LIMIT_MS);
    const watch = await ScreenWatch.begin(this.#context.desktop, this.#view);
    await this.#wheel(point, notches, signal);
    // Smooth scrolling adds a turn to the one that is under way, before it meets the end.
    await watch.settle(SETTLE_AFTER_SCROLL, signal);
  }

  /** Once it is known what scrolls, the point is where only rows that have been seen pass by. */
  #safePoint(notches: number, scrolling: Rect | undefined): Point | undefined {
    const { stack, window, area: whole } = this.#view;
    const area = this.#main ?? whole;
    const y = scrolling
      ? scrolling.y + scrolling.height * (notches > 0 ? 0.25 : 0.75)
      : (this.#point ?? centerOf(area)).y;
    // A tab bar or a toolbar's select stays where it is, so it matters only at its own height.
    const isTrapped = (point: Point): boolean =>
      this.#traps.some((trap) => {
        const passesBy = trap.y > (scrolling?.y ?? area.y + area.height / 5);
        return contains(grown(trap, FIELD_MARGIN), passesBy ? { x: point.x, y: trap.y } : point);
      });
    const columns = COLUMNS.map((share) => (scrolling ?? area).x + (scrolling ?? area).width * share);
    return [...(this.#point ? [this.#point.x] : []), ...columns]
      .map((x) => pixelAt({ x, y }))
      .find((point) => !isTrapped(point) && (!window || stack.shows(point, window)));
  }
}

/** Without a wheel, it reads what is in view. */
export async function readFromScreen(context: DesktopContext, view: View, wheel?: Wheel): Promise<ScreenReading> {
  const scroller = new ScreenScroller(context, view, wheel ?? (async () => undefined));
  const cover = view.window && view.stack.coverNote(view.window);
  if (wheel) await scroller.learnTraps();
  const { lines, notes } = wheel
    ? await readByScrolling(scroller, SCROLL_LIMITS)
    : { lines: linesOf(await scroller.look()), notes: ['Only what is in view was read, as it may not be scrolled.'] };
  return { text: lines.map(lineText).join('\n'), notes: [...notes, ...(cover ? [cover] : [])] };
}

/** Turns the wheel to the end and then to the start, and calls `find` after each turn until it gives something. */
export async function findByScrolling<Found>(
  context: DesktopContext,
  view: View,
  wheel: Wheel,
  find: () => Promise<Found | undefined>,
): Promise<{ found?: Found; isComplete?: boolean }> {
  const scroller = new ScreenScroller(context, view, wheel);
  const end = performance.now() + SCROLL_LIMITS.ms;
  await scroller.look();
  for (const notches of [SEARCH_NOTCHES, -SEARCH_NOTCHES]) {
    while (await scroller.turn(notches, undefined)) {
      const found = await find();
      if (found || performance.now() > end) return { found };
      // The next turn must avoid the fields that have come into view.
      await scroller.look();
    }
  }
  return { isComplete: true };
}
