// One element during one call: it is checked, acted on, and read back.
import { pause } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Accessibility, ControlAction } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { describeElement, type Element, has, mayLieUnderBar } from '../elements/element.ts';
import { type Survey, survey, surveyTrees } from '../elements/survey.ts';
import type { WindowInfo } from '../engine.ts';
import { click, moveAnd, whileHolding } from '../input/gestures.ts';
import { parseChord } from '../input/keys.ts';
import { type NameOptions, resolveName } from '../resolve/by-name.ts';
import { type Located, locate } from '../resolve/by-ref.ts';
import { isSamePlace, sameInRow } from '../resolve/freshness.ts';
import type { Match } from '../resolve/matching.ts';
import { type Reference, referenceTo, stale, successorOf } from '../resolve/reference.ts';
import type { Search } from '../resolve/search.ts';
import type { ScreenWatch } from '../settling.ts';
import { TIMES } from '../timing.ts';
import { viewOf } from '../view.ts';
import { waitUntil } from '../waiting.ts';
import { inputPending, responseOf } from '../windows/responding.ts';
import { Stack } from '../windows/stack.ts';
import { changedInstead } from './astray.ts';
import { isAsFound, requireUsable, uncoveredPoint, watchInPage } from './checks.ts';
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

/** However slow the looks are, a target that moves gets this many. */
const MIN_LOOKS = 4;

export class ElementHandle {
  readonly context: DesktopContext;
  /** As it was when it was last found or read. */
  element: Element;
  /** Whether it has been read since it was acted on. */
  wasReadBack = false;
  /** What it was meant to be. */
  reference: Reference;
  /** The text that tells its row, as the last look had it. */
  anchorElement: Element | undefined;
  #found: Found | undefined;
  /** Repeats the search by name. It is how a text that only OCR knows is found again. */
  readonly #searchAgain: (() => Promise<Found>) | undefined;
  #anchorWatch: ScreenWatch | undefined;
  #placeCheckedAt = -Infinity;
  #isChecked = false;
  #isReached = false;
  #isAnnounced = false;
  /** The last look before it was acted on. */
  #firstSurvey: Survey | undefined;

  private constructor(
    context: DesktopContext,
    reference: Reference,
    found?: Found,
    searchAgain?: () => Promise<Found>,
  ) {
    this.context = context;
    this.element = reference.element;
    this.reference = reference;
    this.#found = found;
    this.anchorElement = reference.anchor;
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
    return describeElement(this.reference.element);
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
    return named ? named.element.name || named.text : this.reference.locator?.near;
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
      requireUsable(this.element, this.#found?.stack, true);
      if (!allowsDisabled && has(this.element, 'disabled')) await this.#untilEnabled();
      if (scrolls && this.element.visibility === 'outOfView') await this.scrollIntoView();
    }
    await (this.#isByTree ? this.#checkByTree(scrolls) : this.#checkAgain(true));
    requireUsable(this.element, this.#found?.stack, allowsDisabled);
    this.context.signal.throwIfAborted();
    this.#isReached = true;
    return this.element;
  }

  /** Where a click reaches it: on the words that matched, or else on the element. It holds only for a moment. */
  async point(options?: ReachOptions): Promise<Point> {
    await this.reach(options);
    if (performance.now() - this.#placeCheckedAt > TIMES.freshCheck) await this.#checkAgain(true);
    const { point, control } = this.element;
    const { match } = this;
    const isOnWords = match?.shown && (match.extent === 'words' || (!control && this.element.kind === 'label'));
    return isOnWords ? match.shown.point : point;
  }

  async scrollIntoView(): Promise<Means> {
    const by = await scrollIntoView(
      this,
      await this.current(),
      this.reference.element.visibility === 'visible' ? this.reference.element.point : undefined,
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
    this.wasReadBack = false;
    if (this.#isAnnounced) return;
    this.#firstSurvey = this.survey;
    const { window, box } = this.element;
    const isByPart = this.match?.extent === 'words' || this.match?.isStray;
    this.context.noteTarget({ window, point, box, locator: isByPart ? undefined : this.reference.locator });
    this.#isAnnounced = true;
  }

  /** False if nothing was done, so that real input can be used instead. */
  async perform(action: ControlAction): Promise<boolean> {
    if (action !== 'scrollIntoView') await this.#checkOnce();
    return this.#throughTree((accessibility, window, id) => accessibility.perform?.(window, id, action));
  }

  async setValue(value: string): Promise<boolean> {
    await this.#checkOnce();
    return this.#throughTree((accessibility, window, id) => accessibility.setValue?.(window, id, value));
  }

  async tap(...chords: readonly string[]): Promise<void> {
    this.announce();
    for (const chord of chords) await whileHolding(this.context.desktop, parseChord(chord), async () => undefined);
  }

  /** `partOf` picks another point than the usual one, from the element as the last check finds it. */
  async click(partOf?: (element: Element) => Point | undefined): Promise<void> {
    const [usual, pointer] = await Promise.all([this.point(), this.context.desktop.need('pointer')]);
    const point = partOf?.(this.element) ?? usual;
    this.announce(point);
    await moveAnd(pointer, point, this.context.signal, () => click(pointer, 'left', 1));
  }

  /** After an action: what has become of it. Undefined if it can no longer be found. */
  async readBack(): Promise<Element | undefined> {
    const { context, element: then } = this;
    const stack = this.#found?.stack ?? (await Stack.of(context.desktop));
    const now =
      (then.control && (await sameInRow(context, then, this.anchorElement, stack))) || (await this.#findSuccessor());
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
    if (passes) return true;
    // A program that is still busy with the input has not refused it.
    const response = timeoutMs > 0 ? await responseOf(this.context, this.element.window) : 'prompt';
    if (response === 'none') throw inputPending();
    if (response === 'late') return this.becomes(test, 0);
    return now ? false : 'gone';
  }

  didNot(outcome: string): DaError {
    const { value, kind } = this.element;
    const holding = value === undefined || kind === 'password' ? '' : `; it holds ${quote(value, 200)}`;
    const other = this.survey && this.#firstSurvey && changedInstead(this.#firstSurvey, this.survey, this.element);
    return new DaError(
      'TIMEOUT',
      `${this.what} did not ${outcome}${holding}${other ? `, and ${other}` : ''}`,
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
        : { ...(await locate(this.context, this.reference)), reference: this.reference, match };
    this.#found = found;
    this.reference = found.reference;
    this.element = found.element;
    if (found.survey) this.anchorElement = found.survey.rows.anchorOf(found.element);
    return found;
  }

  /** A form enables its button a moment after its field has changed, as GTK's file dialog does. */
  async #untilEnabled(): Promise<void> {
    const { desktop, signal } = this.context;
    const wait = { timeoutMs: TIMES.outcome - desktop.history.msSinceInput, intervalMs: 10, signal };
    await waitUntil(wait, async () => (has((await this.#findAgain()).element, 'disabled') ? undefined : true));
  }

  async #checkOnce(): Promise<void> {
    if (this.#isByTree && !this.#isChecked) await this.#checkAgain(false);
  }

  get #isByTree(): boolean {
    return this.element.control !== undefined && this.match?.extent !== 'words';
  }

  /** Asks the program what lies at the point. A browser may need a moment to know. */
  async #checkByTree(scrolls = false): Promise<void> {
    let isFirstLook = true;
    const point = await waitUntil(
      { timeoutMs: TIMES.treeLag, intervalMs: 30, signal: this.context.signal },
      async () => {
        const found = (isFirstLook && this.#found) || (await this.#findAgain());
        isFirstLook = false;
        this.#anchorWatch = await watchInPage(this.context, this.anchorElement);
        return uncoveredPoint(this.context, found);
      },
    );
    if (!point && scrolls && mayLieUnderBar(this.element) && (await this.perform('scrollIntoView'))) {
      await this.#findAgain();
      return this.#checkByTree();
    }
    if (!point) throw stale(`something in its window covers ${this.what}`);
    this.element = { ...this.element, point };
  }

  /** The last check before input. It finds the element anew until it stays as it was found. */
  async #checkAgain(isForPointer: boolean): Promise<void> {
    const { context } = this;
    const end = performance.now() + TIMES.movingTarget;
    let hasStayed = false;
    for (let looks = 1; ; looks++) {
      const { element } = this;
      const check = {
        isByTree: this.#isByTree,
        isForPointer,
        hasStayed,
        anchor: this.anchorElement,
        anchorWatch: this.#anchorWatch,
      };
      if (this.#found && (await isAsFound(context, { ...this.#found, element }, check))) break;
      if (looks >= MIN_LOOKS && performance.now() > end)
        throw stale(`the screen keeps changing around ${this.what}`, 'Wait with da_wait_for_idle.');
      const { stack } = await this.#findAgain();
      requireUsable(this.element, stack, has(element, 'disabled'));
      if (this.#isByTree) await this.#checkByTree();
      hasStayed = isSamePlace(element, this.element);
      if (!hasStayed && isForPointer) await pause(TIMES.targetRest, context.signal);
    }
    this.#isChecked = true;
    if (isForPointer) this.#placeCheckedAt = performance.now();
  }

  async #findSuccessor(): Promise<Element | undefined> {
    const { context, element: then } = this;
    const [layout, stack] = await Promise.all([context.desktop.layout(), Stack.of(context.desktop)]);
    const window = stack.withId(then.window?.id);
    this.#found = { ...this.#found, element: then, reference: this.reference, stack };
    if (then.window && !window?.isVisible) return undefined;
    const view = window ? viewOf(layout, stack, window) : { ...this.reference.view, layout, stack };
    const look = await (then.control ? surveyTrees(context, view) : survey(context, view));
    this.#found = { ...this.#found, survey: look };
    const successor = successorOf(this.reference, then, look);
    if (successor && then.control) this.anchorElement = look.rows.anchorOf(successor);
    return successor;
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
