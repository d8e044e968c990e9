// Looks at a view through the accessibility trees and OCR at once.
import { isDeepStrictEqual } from 'node:util';
import { allFinished, pause } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import { copyOf, type Frame } from '../../base/frame.ts';
import { intersection, sameRect } from '../../base/geometry.ts';
import type { Query } from '../../vision/match/query.ts';
import type { Control, Tree } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { TIMES } from '../timing.ts';
import { type View, viewOf } from '../view.ts';
import type { WindowInfo } from '../window-info.ts';
import { Stack } from '../windows/stack.ts';
import { agreementOf } from './agreement.ts';
import type { Element, OcrElement } from './element.ts';
import { elementsOfPixels } from './from-pixels.ts';
import { type Draft, elementOf, elementsOfTree, withoutParts } from './from-tree.ts';
import { merge } from './merge.ts';
import { Rows } from './rows.ts';

const MAX_WINDOWS = 8;
const LAG_RETRY_MS = 80;

type NameTest = (name: string) => boolean;

export interface TreeRequest {
  readonly isWanted: NameTest;
  /** A reading that began before the windows were listed. It counts only if the window is still just the same. */
  readonly early?: { readonly window: WindowInfo; readonly tree: Promise<Tree | undefined> };
}

interface WindowTree {
  readonly window: WindowInfo;
  readonly tree: Tree;
  readonly elements: readonly Draft[];
}

interface Pixels {
  readonly readings: readonly OcrElement[];
  readonly frames: readonly Frame[];
  readonly note?: string;
}

export interface SurveyOptions {
  /** Texts that are searched for. Doubtful readings that could be one of them get a closer look. */
  readonly queries?: readonly Query[];
  readonly lang?: string;
  /** False for a look that no action will follow, which saves copying the pixels. */
  readonly keepsFrames?: boolean;
  /** False where a failure of OCR must fail the call, in place of leaving only the trees. */
  readonly forgivesOcr?: boolean;
}

const NO_PIXELS: Pixels = { readings: [], frames: [] };

/** All that one look found. */
export class Survey {
  readonly view: View;
  /** Covered ones included. Those of one window are together, the topmost window first. */
  readonly elements: readonly Element[];
  /** All that the trees report, containers without a name included. */
  readonly controls: readonly Control[];
  readonly readings: readonly OcrElement[];
  /** The pixels that OCR read. */
  readonly frames: readonly Frame[];
  readonly notes: readonly string[];
  /** Whether the programs say that their trees leave nothing out. */
  readonly isTreeComplete: boolean;
  /** When the look began, on the clock of `performance.now`. */
  readonly time: number;
  #rows: Rows | undefined;

  constructor(view: View, trees: readonly WindowTree[], pixels: Pixels, notes: readonly string[], time: number) {
    const fromPixels = Map.groupBy(
      elementsOfPixels(pixels.readings, pixels.frames, view.stack),
      ({ window }) => view.window?.id ?? window?.id,
    );
    const ids = new Set([...trees.map(({ window }) => window.id), ...fromPixels.keys()]);
    this.view = view;
    this.elements = [...ids].flatMap((id) =>
      merge(trees.find(({ window }) => window.id === id)?.elements ?? [], fromPixels.get(id) ?? []),
    );
    this.controls = trees.flatMap(({ tree }) => tree.controls);
    this.readings = pixels.readings;
    this.frames = pixels.frames;
    this.notes = [...notes, ...trees.flatMap(gapNote)];
    this.isTreeComplete = trees.length > 0 && trees.every(({ tree }) => tree.isComplete && !tree.gap);
    this.time = time;
  }

  get visible(): Element[] {
    return this.elements.filter(({ visibility }) => visibility === 'visible');
  }

  get rows(): Rows {
    const panes = (): string[] =>
      this.controls.flatMap(({ id, scroll, rowCount }) => (scroll || rowCount !== undefined ? id : []));
    this.#rows ??= new Rows(this.elements, new Set(panes()));
    return this.#rows;
  }
}

function gapNote({ window, tree: { gap } }: WindowTree): string[] {
  if (!gap) return [];
  const cause =
    gap === 'silent'
      ? 'does not answer, so it is read'
      : 'has too many controls or answers too slowly, so some are read';
  return [`${quote(window.title)} ${cause} by OCR alone.`];
}

/** The windows that show in a view, the topmost first. */
function windowsIn({ window: named, area, stack }: View): WindowInfo[] {
  if (named) return [named];
  const covers = stack.covers.filter(({ isUnplaced }) => !isUnplaced);
  const shows = (window: WindowInfo, depth: number): boolean => {
    const part = intersection(window.area, area);
    if (!part || window.isDenied || stack.own.includes(window)) return false;
    return !covers.slice(0, depth).some((above) => sameRect(intersection(above.area, part) ?? above.area, part));
  };
  return covers.filter(shows).slice(0, MAX_WINDOWS);
}

async function readTrees({ desktop }: DesktopContext, view: View, wanted?: TreeRequest): Promise<WindowTree[]> {
  const { accessibility } = await desktop.engine();
  // A window's menus may reach beyond it.
  const area = view.window ? view.layout.whole : view.area;
  return Promise.all(
    windowsIn(view).map(async (window) => {
      const early = wanted?.early && isDeepStrictEqual(wanted.early.window, window) ? wanted.early.tree : undefined;
      const tree = (await early) ?? (await accessibility?.read?.(window, wanted?.isWanted)) ?? { controls: [] };
      return { window, tree, elements: elementsOfTree(tree, window, view.stack, area) };
    }),
  );
}

async function readPixels(context: DesktopContext, view: View, options: SurveyOptions): Promise<Pixels> {
  const { queries, lang, keepsFrames = true } = options;
  if ((await context.desktop.engine()).withholdsValues && !queries) return NO_PIXELS;
  const frames: Frame[] = [];
  const onFrame = keepsFrames ? (frame: Frame) => frames.push(copyOf(frame)) : undefined;
  const scope = view.isEverything ? { layout: view.layout } : view;
  const request = { stack: view.stack, lang, queries, signal: context.signal, onFrame };
  const { elements, note } = await context.text.read(scope, request);
  return { readings: elements, frames, note };
}

/** Steps that follow each other closely mostly stay in one window, whose tree is then read while the windows are listed. */
export function requestTree({ desktop }: DesktopContext, isWanted: NameTest): TreeRequest {
  const { lastList } = desktop.history;
  const isRecent = lastList && performance.now() - lastList.time < TIMES.nextStep;
  const window = isRecent ? lastList.windows.find(({ isFocused }) => isFocused) : undefined;
  if (!window || lastList?.own.includes(window)) return { isWanted };
  const tree = desktop.engine().then(({ accessibility }) => accessibility?.read?.(window, isWanted));
  return { isWanted, early: { window, tree: tree.catch(() => undefined) } };
}

/** A look that runs no OCR. With `wanted`, only the elements with such a name are sure to be up to date. */
export async function surveyTrees(context: DesktopContext, view: View, wanted?: TreeRequest): Promise<Survey> {
  const time = performance.now();
  return new Survey(view, await readTrees(context, view, wanted), NO_PIXELS, [], time);
}

/** A look at the controls that have a name, in view or not, with the texts of their rows. */
export async function surveyOutOfView(
  { desktop }: DesktopContext,
  view: View,
  window: WindowInfo,
  isWanted: NameTest,
  text: string,
): Promise<Survey> {
  const time = performance.now();
  const controls = (await (await desktop.engine()).accessibility?.search?.(window, isWanted, text)) ?? [];
  const elements = controls.map((control) => elementOf(control, window, view.stack, view.layout.whole));
  return new Survey(view, [{ window, tree: { controls }, elements: withoutParts(elements) }], NO_PIXELS, [], time);
}

/**
 * The view anew if windows or menus have opened, closed or moved since it was made. The pixels are captured after the
 * windows are listed, so even a quick look may have read a menu that its stack lacks.
 */
async function viewAfterChange({ desktop }: DesktopContext, view: View): Promise<View | undefined> {
  const stack = await Stack.of(desktop);
  if (stack.fingerprint === view.stack.fingerprint) return undefined;
  const window = stack.withId(view.window?.id);
  return window?.isVisible ? viewOf(view.layout, stack, window) : { ...view, stack };
}

export async function survey(context: DesktopContext, given: View, options: SurveyOptions = {}): Promise<Survey> {
  const notes: string[] = [];
  const forgive = (error: unknown): Pixels => {
    if (options.forgivesOcr === false || !(error instanceof DaError) || error.code !== 'OCR_FAILED') throw error;
    notes.push(`Only what programs report is listed, as ${error.reason}.`);
    return NO_PIXELS;
  };
  const end = performance.now() + TIMES.treeLag;
  let view = given;
  for (; ; await pause(LAG_RETRY_MS, context.signal)) {
    const time = performance.now();
    const pixelsRead = readPixels(context, view, options).catch(forgive);
    const treesRead = readTrees(context, view);
    await allFinished<unknown>([pixelsRead, treesRead]);
    const pixels = await pixelsRead;
    const trees = await treesRead;
    const changed = (view === given || time < end) && (await viewAfterChange(context, view));
    if (changed) {
      view = changed;
      continue;
    }
    const verdicts = trees.map(({ elements }) => agreementOf(elements, pixels.readings));
    // Texts that merely differ may be OCR's fault, so they are a reason to wait only just after a change.
    const mayLag = context.desktop.history.msSinceInput < TIMES.treeLag;
    const isLagging = verdicts.some((verdict) => verdict !== 'agrees' && (mayLag || verdict !== 'differs'));
    if (isLagging && time < end) continue;
    const misplaced = trees.filter((_, at) => verdicts[at] === 'misplaced');
    for (const { window } of misplaced)
      notes.push(`${quote(window.title)} reports other places than it shows, so it is read by OCR alone.`);
    if (pixels.note && options.queries) notes.push(pixels.note);
    return new Survey(
      view,
      trees.filter((tree) => !misplaced.includes(tree)),
      pixels,
      notes,
      time,
    );
  }
}
