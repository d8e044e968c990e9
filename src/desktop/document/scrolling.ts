// Reads all of something that scrolls by turning the wheel through it, and then turns back to where it was.
import { type Rect, union } from '../../base/geometry.ts';
import {
  changedArea,
  isMostlyUnmoved,
  joinViews,
  repeatingArea,
  type ScrolledView,
  type Shift,
  shiftBetween,
} from './joining.ts';
import type { Line, Piece } from './lines.ts';

export interface Scroller {
  /** The text that shows now. */
  look(): Promise<readonly Piece[]>;
  /**
   * Turns the wheel, down for a positive number, and waits for the picture to rest. False if no pixel changed. `area` is
   * what is known to scroll.
   */
  turn(notches: number, area: Rect | undefined): Promise<boolean>;
  /** Turns the wheel over content that has been seen. It must work after the call has been cancelled too. */
  turnBack(notches: number): Promise<void>;
}

export interface ScrollLimits {
  readonly views: number;
  readonly ms: number;
}

export interface ScrolledText {
  readonly lines: readonly Line[];
  /** What may be missing or wrong. */
  readonly notes: readonly string[];
}

/** A step moves this share of the view, so that the rows that two views share show how far it went. */
const STEP_SHARE = 0.6;
/** A position that is off by no more than this many pixels counts as the same. */
const MAX_DRIFT = 4;

type Direction = 1 | -1;
/** Why a pass in one direction ended. */
type End = 'edge' | 'limit' | 'lost';

interface Step extends Shift {
  /** Negative for a step upwards. */
  readonly notches: number;
  /** What showed after it. */
  readonly pieces: readonly Piece[];
}

class ScrollReader {
  readonly #scroller: Scroller;
  readonly #limits: ScrollLimits;
  readonly #began = performance.now();
  #pieces: readonly Piece[] = [];
  readonly #steps: Step[] = [];
  #viewCount = 0;
  #area: Rect | undefined;
  /** How many pixels one notch scrolls. It is learnt only from a step whose distance was not ambiguous. */
  #notchSize: number | undefined;
  /** The notches that have been turned since the start, or since the top once that was reached. */
  #notches = 0;
  #hasReachedTop = false;

  constructor(scroller: Scroller, limits: ScrollLimits) {
    this.#scroller = scroller;
    this.#limits = limits;
  }

  async read(): Promise<ScrolledText> {
    this.#pieces = await this.#scroller.look();
    const notes: string[] = [];
    let first = this.#pieces;
    try {
      if ((await this.#pass(-1, 1 / 3)) === 'edge') {
        this.#hasReachedTop = true;
        this.#notches = 0;
      } else notes.push('Its top was not reached, so earlier rows are missing.');
      first = this.#pieces;
      const end = await this.#pass(1, 1);
      const { views, ms } = this.#limits;
      if (end === 'limit') notes.push(`It goes on: scrolling stops after ${ms / 1000} s or ${views} views.`);
      if (end === 'lost') notes.push('It may go on: after a turn of the wheel, no row could be found again.');
      if (this.#stepsTowards(1).at(-1)?.isAmbiguous && (end === 'edge' || !this.#notchSize))
        notes.push('Identical rows fill its end, so their number may be wrong.');
    } finally {
      if (!(await this.#returnToStart())) notes.push('The wheel could not put the scroll position back exactly.');
    }
    const views: ScrolledView[] = [{ pieces: first, offset: 0 }];
    const distances = this.#distancesTowards(1);
    for (const [index, { pieces }] of this.#stepsTowards(1).entries())
      views.push({ pieces, offset: views[index].offset + distances[index] });
    return { lines: joinViews(views, this.#area), notes };
  }

  #stepsTowards(direction: Direction): Step[] {
    return this.#steps.filter(({ notches }) => Math.sign(notches) === direction);
  }

  /**
   * Every step but the last scrolled its full distance, which resolves the steps that identical rows left ambiguous.
   */
  #distancesTowards(direction: Direction): number[] {
    const size = this.#notchSize;
    return this.#stepsTowards(direction).map(({ distance, notches, isAmbiguous }, index, { length }) => {
      const full = size && Math.abs(notches) * size;
      return full && isAmbiguous && index < length - 1 && Math.abs(full - distance) > MAX_DRIFT ? full : distance;
    });
  }

  /** `share` is how much of the limits it may use up. */
  async #pass(direction: Direction, share: number): Promise<End> {
    let maxNotches = Number.POSITIVE_INFINITY;
    const { views, ms } = this.#limits;
    while (++this.#viewCount < views * share && performance.now() - this.#began < ms * share) {
      const fitting = this.#area && this.#notchSize ? (STEP_SHARE * this.#area.height) / this.#notchSize : 1;
      const notches = Math.max(1, Math.floor(Math.min(fitting, maxNotches)));
      const outcome = await this.#step(direction, notches);
      if (outcome === 'edge') return outcome;
      if (outcome !== 'lost') continue;
      // Some systems scroll further when the wheel turns fast. What does not scroll may have zoomed.
      await this.#turn(-direction * notches);
      this.#pieces = await this.#scroller.look();
      if (notches === 1) return outcome;
      maxNotches = notches / 2;
    }
    return 'limit';
  }

  #turn(notches: number): Promise<boolean> {
    this.#notches += notches;
    return this.#scroller.turn(notches, this.#area);
  }

  async #step(direction: Direction, notches: number): Promise<'moved' | 'edge' | 'lost'> {
    const before = this.#pieces;
    const after = (await this.#turn(direction * notches)) ? await this.#scroller.look() : undefined;
    const changed = after && changedArea(before, after);
    const areas = [this.#area, changed, changed && this.#area ? undefined : repeatingArea(before)].filter(
      (area) => area !== undefined,
    );
    const expected = this.#notchSize && notches * this.#notchSize;
    const [upper, lower] = direction > 0 ? [before, after] : [after, before];
    const shift = upper && lower && areas.length > 0 ? shiftBetween(upper, lower, union(areas), expected) : undefined;
    // With the same text in the same places, it has moved only if identical rows can have taken each other's places.
    if (!after || (!changed && !(shift?.isAmbiguous && shift.area.height >= (this.#area?.height ?? 0) * STEP_SHARE))) {
      this.#notches -= direction * notches;
      return 'edge';
    }
    if (!shift) return isMostlyUnmoved(before, after, this.#area) ? this.#stayed(direction * notches, after) : 'lost';
    this.#accept(shift, direction, notches, after);
    return 'moved';
  }

  /**
   * Handles a step that moved the content by a pixel or two at most, which may still have revealed all of the last row.
   */
  #stayed(notches: number, pieces: readonly Piece[]): 'edge' {
    this.#notches -= notches;
    this.#pieces = pieces;
    const last = this.#steps.at(-1);
    if (last && last.notches * notches > 0) this.#steps[this.#steps.length - 1] = { ...last, pieces };
    return 'edge';
  }

  #accept(shift: Shift, direction: Direction, notches: number, pieces: readonly Piece[]): void {
    this.#pieces = pieces;
    this.#steps.push({ ...shift, notches: direction * notches, pieces });
    this.#area = this.#area ? union([this.#area, shift.area]) : shift.area;
    // A step that meets an end is shorter than the others.
    if (!shift.isAmbiguous) this.#notchSize = Math.max(this.#notchSize ?? 0, shift.distance / notches);
  }

  /** False if it ends up elsewhere. A step that meets an end is cut short, so the way back is counted from the top. */
  async #returnToStart(): Promise<boolean> {
    const [start, now] = [this.#distancesTowards(-1), this.#distancesTowards(1)].map((all) =>
      all.reduce((a, b) => a + b, 0),
    );
    if (this.#area && Math.abs(start - now) <= MAX_DRIFT && this.#notches === this.#sumOfNotches()) return true;
    if (!this.#hasReachedTop || !this.#area) {
      await this.#scroller.turnBack(-this.#notches);
      return !this.#area;
    }
    const size = this.#notchSize ?? Number.POSITIVE_INFINITY;
    const down = Math.round(start / size);
    await this.#scroller.turnBack(-this.#notches - 1);
    await this.#scroller.turnBack(down);
    return Math.abs(start - (down && down * size)) <= MAX_DRIFT;
  }

  #sumOfNotches(): number {
    return this.#stepsTowards(1).reduce((sum, { notches }) => sum + notches, 0);
  }
}

export function readByScrolling(scroller: Scroller, limits: ScrollLimits): Promise<ScrolledText> {
  return new ScrollReader(scroller, limits).read();
}
