// One element during one call: it is checked, acted on, and read back.
import { DaError, quote } from '../../base/errors.ts';
import { centerOf, contains, type Point } from '../../base/geometry.ts';
import type { Accessibility, ControlAction } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { describeElement, type Element, has, isInPage } from '../elements/element.ts';
import { clickPoints } from '../elements/from-tree.ts';
import { twinKey } from '../elements/rows.ts';
import { type Survey, survey, surveyTrees } from '../elements/survey.ts';
import type { WindowInfo } from '../engine.ts';
import { click, moveAnd, whileHolding } from '../input/gestures.ts';
import { parseChord } from '../input/keys.ts';
import { type NameOptions, resolveName } from '../resolve/by-name.ts';
import { inspect, type Located, locate } from '../resolve/by-ref.ts';
import { isUnchanged } from '../resolve/freshness.ts';
import type { Match } from '../resolve/matching.ts';
import { follow, isInRow, type Reference, referenceTo, stale } from '../resolve/reference.ts';
import type { Search } from '../resolve/search.ts';
import { TIMES } from '../timing.ts';
import { viewOf } from '../view.ts';
import { waitUntil } from '../waiting.ts';
import { requireUnblocked } from '../windows/focus.ts';
import { Stack } from '../windows/stack.ts';
import { scrollIntoView } from './scrolling.ts';

export type Means = 'accessibility' | 'input' | 'nothing';

interface Found extends Located {
  readonly reference: Reference;
  readonly match?: Match;
}

export interface ReachOptions {
  /** By default, an element that is out of view is scrolled to. */
  readonly scrolls?: boolean;
  /** True for hovering and scrolling, which make sense on a disabled control too. */
  readonly allowsDisabled?: boolean;
}

/** A screen that has changed under the target this many times in a row is moving too fast to click on. */
const MAX_LOOKS = 6;

export class ElementHandle {
  readonly context: DesktopContext;
  /** As it was when it was last found or read. */
  element: Element;
  /** Whether it has been read since it was acted on. */
  wasReadBack = false;
  #reference: Reference;
  #found: Found | undefined;
  /** Repeats the search by name. It is how a text that only OCR knows is found again. */
  readonly #searchAgain: (() => Promise<Found>) | undefined;
  #isReached = false;
  #isAnnounced = false;

  private constructor(
    context: DesktopContext,
    reference: Reference,
    found?: Found,
    searchAgain?: () => Promise<Found>,
  ) {
    this.context = context;
    this.element = reference.element;
    this.#reference = reference;
    this.#found = found;
    this.#searchAgain = searchAgain;
  }

  static ofRef(context: DesktopContext, reference: Reference): ElementHandle {
    return new ElementHandle(context, reference);
  }

  static async ofName(context: DesktopContext, search: Search, options: NameOptions): Promise<ElementHandle> {
    const find = async (): Promise<Found> => {
      const { match, survey: look } = await resolveName(context, search, options);
      const { element } = match;
      return {
        element,
        match,
        survey: look,
        stack: look.view.stack,
        reference: { ...referenceTo(element, look), surroundings: [] },
      };
    };
    const found = await find();
    return new ElementHandle(context, found.reference, found, find);
  }

  get what(): string {
    return describeElement(this.#reference.element);
  }

  /** How it was found, if by name. */
  get match(): Match | undefined {
    return this.#found?.match;
  }

  /** The look that last found it, if finding it took one. */
  get survey(): Survey | undefined {
    return this.#found?.survey;
  }

  /** The text that tells its row from those of its twins. */
  get anchor(): string | undefined {
    const named = this.match?.anchor;
    return named ? named.element.name || named.text : this.#reference.locator?.near;
  }

  /** The element as it is now, wherever it is. It fails if the element is no longer the one that was meant. */
  async current(): Promise<Element> {
    const look = this.#found?.survey;
    const isFresh = look && (!this.element.control || performance.now() - look.time < TIMES.freshLook);
    return (isFresh ? this.#found : undefined)?.element ?? (await this.#findAgain()).element;
  }

  /** Makes sure that it is still that element, in that row, and that input will reach it. */
  async reach({ scrolls = true, allowsDisabled = false }: ReachOptions = {}): Promise<Element> {
    if (this.#isReached) return this.element;
    await this.current();
    if (this.element.control) {
      this.#requireUsable(true);
      if (scrolls && this.element.visibility === 'outOfView') await this.scrollIntoView();
    }
    await (this.element.control && this.match?.extent !== 'words' ? this.#checkByTree() : this.#checkByPixels());
    this.#requireUsable(allowsDisabled);
    this.context.signal.throwIfAborted();
    this.#isReached = true;
    return this.element;
  }

  /** Where a click reaches it: on the words that matched, or else on the element. */
  async point(options?: ReachOptions): Promise<Point> {
    const { point, control } = await this.reach(options);
    const { match } = this;
    const isOnWords = match?.shown && (match.extent === 'words' || (!control && this.element.kind === 'label'));
    return isOnWords ? match.shown.point : point;
  }

  async scrollIntoView(): Promise<Means> {
    const by = await scrollIntoView(
      this,
      await this.current(),
      this.#reference.element.visibility === 'visible' ? this.#reference.element.point : undefined,
    );
    if (by !== 'nothing') await this.#findAgain();
    return by;
  }

  /** Drops what is known of it, after its window has been raised. */
  forget(): void {
    this.#found = this.#found && { ...this.#found, survey: undefined };
    this.#isReached = false;
  }

  /** Tells the hooks what is about to be acted on. */
  announce(point = this.element.point): void {
    if (this.#isAnnounced) return;
    const { window, box } = this.element;
    const isByPart = this.match?.extent === 'words' || this.match?.isStray;
    this.context.noteTarget({ window, point, box, locator: isByPart ? undefined : this.#reference.locator });
    this.#isAnnounced = true;
  }

  /** False if nothing was done, so that real input can be used instead. */
  perform(action: ControlAction): Promise<boolean> {
    return this.#throughTree((accessibility, window, id) => accessibility.perform?.(window, id, action));
  }

  setValue(value: string): Promise<boolean> {
    return this.#throughTree((accessibility, window, id) => accessibility.setValue?.(window, id, value));
  }

  async tap(...chords: readonly string[]): Promise<void> {
    this.announce();
    for (const chord of chords) await whileHolding(this.context.desktop, parseChord(chord), async () => undefined);
  }

  async click(at?: Point): Promise<void> {
    const [point, pointer] = await Promise.all([this.point(), this.context.desktop.need('pointer')]);
    this.announce(at ?? point);
    await moveAnd(pointer, at ?? point, this.context.signal, () => click(pointer, 'left', 1));
  }

  /** After an action: what has become of it. Undefined if it can no longer be found. */
  async readBack(): Promise<Element | undefined> {
    const { context, element: then } = this;
    const stack = this.#found?.stack ?? (await Stack.of(context.desktop));
    const now = (then.control && (await inspect(context, then, stack))) || (await this.#findSuccessor());
    this.element = now ?? then;
    this.wasReadBack = now !== undefined && this.#isAnnounced;
    return now;
  }

  /** Reads it back until it passes the test. `gone` means that it went without having been seen to pass. */
  async becomes(test: (now: Element) => boolean, timeoutMs: number = TIMES.outcome): Promise<boolean | 'gone'> {
    let now: Element | undefined;
    const passes = await waitUntil({ timeoutMs, intervalMs: 1, signal: this.context.signal }, async () => {
      now = await this.readBack();
      const isWindowClosed = !now && !this.#found?.stack.withId(this.element.window?.id);
      return now && test(now) ? true : isWindowClosed ? false : undefined;
    });
    return passes || (now ? false : 'gone');
  }

  didNot(outcome: string): DaError {
    const { value, kind } = this.element;
    const holding = value === undefined || kind === 'password' ? '' : `; it holds ${quote(value, 200)}`;
    return new DaError(
      'TIMEOUT',
      `${this.what} did not ${outcome}${holding}`,
      'Look with da_snapshot before you try again.',
    );
  }

  cannotBe(done: string, nextStep: string): DaError {
    return new DaError('UNSUPPORTED', `${this.what} cannot be ${done}`, nextStep);
  }

  async #findAgain(): Promise<Found> {
    const { match } = this;
    const isKnownByText = !this.element.control || match?.extent === 'words';
    const found =
      this.#searchAgain && isKnownByText
        ? await this.#searchAgain()
        : { ...(await locate(this.context, this.#reference)), reference: this.#reference, match };
    this.#found = found;
    this.#reference = found.reference;
    this.element = found.element;
    return found;
  }

  #requireUsable(allowsDisabled: boolean): void {
    const { window, isInPopup } = this.element;
    if (window && !window.isVisible)
      throw stale(`the window with ${this.what} is minimised`, 'Show it with da_window_focus.');
    if (window && this.#found && !isInPopup) requireUnblocked(window, this.#found.stack);
    if (!allowsDisabled && has(this.element, 'disabled'))
      throw new DaError('DISABLED', `the program has disabled ${this.what}`, 'Do first what it waits for.');
  }

  /** Asks the program what lies at the point. A browser may need a moment to know. */
  async #checkByTree(): Promise<void> {
    const { accessibility } = await this.context.desktop.engine();
    let isFirstLook = true;
    const point = await waitUntil(
      { timeoutMs: TIMES.treeLag, intervalMs: 30, signal: this.context.signal },
      async () => {
        const { element, stack, survey: look } = (isFirstLook && this.#found) || (await this.#findAgain());
        isFirstLook = false;
        const { window, control, visibility } = element;
        if (visibility === 'outOfView')
          throw stale(
            `${this.what} is hidden or scrolled out of view`,
            'Use da_element, which scrolls, or take a new da_snapshot.',
          );
        const points = clickPoints(element, stack);
        if (!window || !control || points.length === 0)
          throw stale(
            `${this.what} is under another window or a menu, or off the screen`,
            'Use da_window_focus, or close the menu.',
          );
        // Reading a whole tree has already shown what covers what, except in a page, where anything may overlap.
        if (control.isInPopup || (look && visibility === 'visible' && control.ancestors && !isInPage(element)))
          return points[0];
        for (const candidate of points)
          if (!(await accessibility?.isCovered?.(window, control.id, candidate))) return candidate;
        return undefined;
      },
    );
    if (!point) throw stale(`something in its window covers ${this.what}`);
    this.element = { ...this.element, point };
  }

  async #checkByPixels(): Promise<void> {
    for (let looks = 1; ; looks++) {
      const look = this.#found?.survey;
      // Where the pixels never rest, as over a video, a quick second look that agrees is the best there is.
      const isQuick = looks > 1 && look && performance.now() - look.time < TIMES.freshLook;
      if (look && (isQuick || (await isUnchanged(this.context, this.element, look)))) return;
      if (looks === MAX_LOOKS)
        throw stale(`the screen keeps changing around ${this.what}`, 'Wait with da_wait_for_idle.');
      await this.#findAgain();
    }
  }

  /** A page may replace a control with a copy, and what OCR sees has no identity but its place and its label. */
  async #findSuccessor(): Promise<Element | undefined> {
    const { context, element: then } = this;
    const [layout, stack] = await Promise.all([context.desktop.layout(), Stack.of(context.desktop)]);
    const window = stack.withId(then.window?.id);
    this.#found = { ...this.#found, element: then, reference: this.#reference, stack };
    if (then.window && !window?.isVisible) return undefined;
    const view = window ? viewOf(layout, stack, window) : { ...this.#reference.view, layout, stack };
    const look = await (then.control ? surveyTrees(context, view) : survey(context, view));
    this.#found = { ...this.#found, survey: look };
    const { row } = this.#reference;
    const alike = look.elements.filter((other) => twinKey(other) === twinKey(then) && isInRow(other, row, look));
    const isInPlace = ({ box, kind }: Element): boolean => kind === then.kind && contains(box, centerOf(then.box));
    if (then.control) return alike.length === 1 ? alike[0] : alike.find(isInPlace);
    return (
      follow(this.#reference, look) ?? look.elements.find((other) => isInPlace(other) && other.value !== undefined)
    );
  }

  async #throughTree(
    act: (accessibility: Accessibility, window: WindowInfo, id: string) => Promise<boolean> | undefined,
  ): Promise<boolean> {
    const { accessibility } = await this.context.desktop.engine();
    const { window, control } = this.element;
    if (!accessibility || !window || !control) return false;
    // Accessibility reaches past a modal dialog, and not every system says which dialogs are modal.
    const topmost = this.#found?.stack.covers.find(({ pid }) => pid === window.pid);
    if (topmost && topmost.id !== window.id && topmost.isModal !== false) return false;
    this.announce();
    return (await act(accessibility, window, control.id)) ?? false;
  }
}
