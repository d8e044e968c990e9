// Finds the one element that an action's name stands for, and waits for it if it is not there yet.
import { DaError, hasCode, quote } from '../../base/errors.ts';
import type { DesktopContext } from '../context.ts';
import {
  CONTAINERS,
  type Element,
  isInPage,
  isInTopLine,
  isOperable,
  isTextField,
  mayLieUnderBar,
} from '../elements/element.ts';
import { clickPoints } from '../elements/from-tree.ts';
import { CLOSENESS, isSlip } from '../elements/names.ts';
import { requestTree, type Survey, survey, surveyOutOfView, surveyTrees } from '../elements/survey.ts';
import type { ScopeArguments } from '../scope.ts';
import { waitOnScreen } from '../screen-wait.ts';
import { ScreenWatch } from '../settling.ts';
import { SETTLE, TIMES } from '../timing.ts';
import { resolveView, type View, viewOf } from '../view.ts';
import { focusWindow } from '../windows/focus.ts';
import type { Match } from './matching.ts';
import { bestOf, LAYERS, layerOf, type Purpose, type Ranked } from './ranking.ts';
import type { Findings, Search } from './search.ts';

/** Looks for the name on the window's other tabs. */
export interface OtherTabs {
  /** Selects the tab that has the name, if only one does. Says whether it did. */
  open(look: Survey): Promise<boolean>;
  /** A sentence on the nearest names there, if there are any. */
  readonly suggestion: string;
}

export interface NameOptions extends ScopeArguments {
  readonly index?: number;
  readonly lang?: string;
  readonly timeoutMs?: number;
  /** Where it is looked for without a scope. */
  readonly byDefault?: 'front' | 'everything';
  /** Narrows the matches that may be taken. */
  readonly accepts?: (match: Match) => boolean;
  readonly otherTabs?: OtherTabs;
}

export interface Resolved {
  readonly match: Match;
  readonly survey: Survey;
}

const MAX_LISTED = 20;
/** A tree can change without a pixel changing, so a wait also looks this often. */
const POLL_MS = 150;
const SEARCH_INTERVAL_MS = 700;
/** A shorter text may be the label of a control that has no frame. */
const MIN_SENTENCE_WORDS = 5;
const SEPARATORS = /\s[|·•›»>/]\s/;

const wordCount = (text: string): number => text.trim().split(/\s+/).length;

/** Words can be clicked where they are content or part of a sentence, but never where they are part of a label. */
function isClickablePart({ element, text, shown }: Match, purpose: Purpose): boolean {
  if (!shown) return false;
  if (isTextField(element)) return true;
  const whole = element.name;
  if (element.control && isOperable(element)) return false;
  // The titles of a menu bar may stand so close that OCR reads them as one phrase.
  const isMenuBar = element.kind === 'menu' || (purpose === 'menu' && element.kind === 'label' && isInTopLine(element));
  if (isMenuBar || whole.split(SEPARATORS).some((piece) => piece.trim() === text)) return true;
  const isSentence = wordCount(whole) >= MIN_SENTENCE_WORDS && 2 * wordCount(text) <= wordCount(whole);
  return element.kind === 'label' && isSentence;
}

function mayActOn(match: Match, { args, purpose }: Search): boolean {
  const { element, extent, closeness, text, shown } = match;
  if (
    closeness === CLOSENESS.fuzzy &&
    !isSlip(args.name, text, element.source === 'ocr' ? shown?.confidence : undefined)
  )
    return false;
  if (CONTAINERS.has(element.kind) && (purpose === 'press' || purpose === 'menu') && element.kind !== 'canvas')
    return false;
  // A value that merely equals the name, such as a cell that says "Email", is not the field of that name.
  if (extent === 'value') return purpose !== 'set' || element.kind === 'select' || element.name === '';
  return (
    extent === 'name' ||
    (extent === 'words' && (purpose === 'press' || purpose === 'menu') && isClickablePart(match, purpose))
  );
}

function describeChoices(matches: readonly Match[], { view: { layout }, rows }: Survey): string {
  const describe = (match: Match, at: number): string => {
    const { element } = match;
    const { x, y } = layout.toShared(match.shown?.point ?? element.point);
    const anchor = rows.anchorOf(element);
    const place = element.visibility === 'outOfView' ? 'out of view' : `at ${x},${y}`;
    return `${at}: ${element.kind} ${quote(element.name || match.text)}${anchor ? ` near ${quote(anchor.name, 40)}` : ''} ${place}`;
  };
  return matches.slice(0, MAX_LISTED).map(describe).join('; ');
}

/** One call's search, which goes from the cheapest way of looking to the dearest. */
class Resolution {
  /** Why the last look found nothing. */
  miss = (): string => '';
  readonly #context: DesktopContext;
  readonly #search: Search;
  readonly #options: NameOptions;
  readonly #start = performance.now();
  readonly #timeoutMs: number;
  #lastSearchOutOfView = -Infinity;
  #hasRaised = false;
  /** A menu item's name has the most forms, so this misses no control of any kind. */
  readonly #isWanted = (name: string): boolean =>
    this.#search.wanted.name.closenessTo(name, { kind: 'menu-item', source: 'tree' }) !== undefined;

  constructor(context: DesktopContext, search: Search, options: NameOptions, timeoutMs: number) {
    this.#context = context;
    this.#search = search;
    this.#options = options;
    this.#timeoutMs = timeoutMs;
  }

  async look(): Promise<Resolved | undefined> {
    const { displayId, region, window, byDefault } = this.#options;
    // An anchor depends on the rest of the window.
    const request = this.#search.anchor ? undefined : requestTree(this.#context, this.#isWanted);
    const view = await resolveView(this.#context, { displayId, region, window }, byDefault).catch((error: unknown) => {
      if (!hasCode(error, 'NOT_FOUND')) throw error;
      this.miss = () => error.reason;
      return undefined;
    });
    if (!view) return undefined;
    if (await this.#raise(view)) return this.look();
    const front = view.isEverything ? viewOf(view.layout, view.stack, view.stack.front) : view;
    // An open menu may have come since the last look.
    const fromTree = await surveyTrees(this.#context, front, view.stack.menus.length === 0 ? request : undefined);
    const treeFindings = this.#find(fromTree);
    const sure = this.#sureOf(treeFindings.matches, fromTree);
    if (sure) return { match: sure, survey: fromTree };

    const isAllKnown = front === view && fromTree.isTreeComplete && treeFindings.matches.length === 0;
    const options = {
      queries: this.#search.queries,
      lang: this.#options.lang,
      forgivesOcr: fromTree.elements.length > 0,
    };
    const full = isAllKnown ? fromTree : await survey(this.#context, view, options);
    const findings = isAllKnown ? treeFindings : this.#find(full);
    this.miss = () => this.#explain(findings, full);
    const [best] = findings.matches;
    if (best && !this.#isDoubtful(best, full)) return this.#choose(findings.matches, full);
    const outOfView = await this.#lookOutOfView(front);
    if (outOfView) return outOfView;
    const underBars = best ? [] : this.#matchesUnderBars(full);
    if (underBars.length > 0) return this.#choose(underBars, full);
    if (!best && (await this.#options.otherTabs?.open(full))) return this.look();
    const hasWaited = performance.now() - this.#start >= Math.min(TIMES.betterMatch, this.#timeoutMs);
    return best && hasWaited ? this.#choose(findings.matches, full) : undefined;
  }

  /** An action in a window that the caller has named brings that window out from under others. Says whether it did. */
  async #raise({ window, stack }: View): Promise<boolean> {
    const cover = window && this.#options.window !== undefined && stack.coverOf(window);
    const isWanted = cover && !this.#hasRaised && this.#search.purpose !== 'read' && stack.menus.length === 0;
    if (!isWanted || stack.blockerOf(window) || stack.isOwnedBy(cover, window)) return false;
    this.#hasRaised = true;
    const { desktop, signal } = this.#context;
    const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
    await focusWindow(await desktop.need('windows'), window, signal);
    await watch.settle(SETTLE.beforeSearch, signal);
    return true;
  }

  #find(look: Survey, elements?: Element[]): Findings {
    const { accepts = () => true } = this.#options;
    return this.#search.in(look, (match) => mayActOn(match, this.#search) && accepts(match), elements);
  }

  /** The tree's answer, where OCR could not find a better one. */
  #sureOf(matches: readonly Ranked[], look: Survey): Ranked | undefined {
    const { index } = this.#options;
    const best = bestOf(matches);
    const match = index === undefined && best.length > 1 ? undefined : best.at(index ?? 0);
    if (match?.extent !== 'name' || match.closeness > CLOSENESS.relaxed) return undefined;
    const { stack } = look.view;
    const hasUnreadMenu = stack.menus.length > 0 && !look.elements.some(({ isInPopup }) => isInPopup);
    const isEnough = isOperable(match.element) || this.#search.purpose === 'read' || look.isTreeComplete;
    return isEnough && !hasUnreadMenu && this.#search.args.kind !== 'icon' ? match : undefined;
  }

  /** A better match may be about to appear, as in a dialog that the last action has asked for. */
  #isDoubtful(match: Match, look: Survey): boolean {
    const isBehind = !look.view.window && layerOf(match.element, look) >= LAYERS.rest;
    const hasJustActed = this.#context.desktop.history.msSinceInput < TIMES.betterMatch;
    return (
      match.extent === 'words' ||
      match.closeness === CLOSENESS.fuzzy ||
      match.isStray === true ||
      (isBehind && hasJustActed)
    );
  }

  #choose(matches: readonly Ranked[], look: Survey): Resolved | undefined {
    const { index } = this.#options;
    const best = bestOf(matches);
    const match = index === undefined ? best.length === 1 && best[0] : matches[index];
    if (match) return { match, survey: look };
    if (index !== undefined) {
      this.miss = () => `there is no match with index ${index}, only ${describeChoices(matches, look)}`;
      return undefined;
    }
    throw new DaError(
      'AMBIGUOUS',
      `${best.length} places match equally well, so nothing was done: ${describeChoices(best, look)}`,
      'Choose with index or near.',
    );
  }

  async #lookOutOfView(view: View): Promise<Resolved | undefined> {
    if (!view.window || performance.now() - this.#lastSearchOutOfView < SEARCH_INTERVAL_MS) return undefined;
    const look = await surveyOutOfView(this.#context, view, view.window, this.#isWanted, this.#search.args.name);
    this.#lastSearchOutOfView = performance.now();
    const candidates = look.elements.filter(({ visibility }) => visibility !== 'covered');
    const matches = this.#find(look, candidates).matches.filter(({ extent }) => extent === 'name');
    const isNews = matches.some(({ element }) => element.visibility === 'outOfView' || element.kind === 'cell');
    return isNews ? this.#choose(matches, look) : undefined;
  }

  /** A page can be scrolled from under its header or footer. If more than its edges are covered, a dialog is open. */
  #matchesUnderBars(look: Survey): Ranked[] {
    const covered = look.elements.filter((element) => element.visibility === 'covered' && isInPage(element));
    const isByBar = (element: Element): boolean =>
      mayLieUnderBar(element) && clickPoints(element, look.view.stack).length > 0;
    const hasDialog = look.visible.some(({ control }) => control?.ancestors?.some(({ kind }) => kind === 'dialog'));
    if (covered.length === 0 || hasDialog || !covered.every(isByBar)) return [];
    return this.#find(look, covered).matches.filter(({ extent }) => extent === 'name');
  }

  #explain(findings: Findings, look: Survey): string {
    const covered = look.elements.filter(({ visibility }) => visibility === 'covered');
    const isCovered = covered.some(
      (element) => this.#search.wanted.name.closenessTo(element.name, element) !== undefined,
    );
    return isCovered && !this.#search.anchor
      ? `${this.#search.description} is covered by a dialog, a menu or another window`
      : findings.explain();
  }
}

export async function resolveName(context: DesktopContext, search: Search, options: NameOptions): Promise<Resolved> {
  const { timeoutMs = TIMES.target } = options;
  const resolution = new Resolution(context, search, options, timeoutMs);
  const resolved = await waitOnScreen(context, { timeoutMs, intervalMs: POLL_MS }, () => resolution.look());
  if (resolved) return resolved;
  const reason = [resolution.miss(), options.otherTabs?.suggestion].filter(Boolean).join('. ');
  throw new DaError('NOT_FOUND', reason, 'Use one of those, scroll, or give a longer timeoutMs.');
}

/** For `catch`, where something that is not found is an answer and no failure. */
export function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, 'NOT_FOUND')) throw error;
  return undefined;
}
