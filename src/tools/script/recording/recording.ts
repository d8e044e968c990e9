// What is kept of each client's steps, in the form in which a trace holds them too.
import { isDeepStrictEqual } from 'node:util';
import { DaError } from '../../../base/errors.ts';
import type { Point, Rect } from '../../../base/geometry.ts';
import type { Client } from '../../../desktop/client.ts';
import type { Layout } from '../../../desktop/layout.ts';
import type { Target } from '../../../desktop/target.ts';
import type { Data } from '../../tool.ts';

const MAX_STEPS = 10_000;
/** A rough count of the characters and points that the steps hold. */
const MAX_WEIGHT = 2_000_000;

export interface RecordedWindow {
  readonly id: number;
  readonly title: string;
  readonly app: string;
  /** Absent where the system hides it. */
  readonly area?: Rect;
}

/** In physical pixels. */
export interface RecordedTarget extends Omit<Target, 'window'> {
  readonly window?: RecordedWindow;
}

export interface RecordedStep {
  readonly tool: string;
  /** Checked, but without the defaults. */
  readonly args: Data;
  readonly targets: readonly RecordedTarget[];
  readonly result?: Data;
  /** It failed after it had acted. */
  readonly isPartial?: boolean;
  /** It is a look for an element that was there a moment before, and is no longer. */
  readonly isGone?: boolean;
}

/** How the tools' coordinates relate to physical pixels, and how large programs draw themselves. */
export interface DisplayScale {
  readonly origin: Point;
  readonly scale: number;
  readonly scaleFactor: number;
}

export function displayScaleOf({ primary: { area, scaleFactor }, scale }: Layout): DisplayScale {
  return { origin: { x: area.x, y: area.y }, scale, scaleFactor };
}

export function recordedTarget({ window, point, box, path, locator }: Target): RecordedTarget {
  if (!window || window.isShell) return { point, box, path };
  const { id, title, app, area, isUnplaced } = window;
  return { window: { id, title, app, area: isUnplaced ? undefined : area }, point, box, path, locator };
}

/** What a result tells of the window or the element that was found. */
export const recordedResult = ({ hwnd, title, app, kind }: Data): Data => ({ hwnd, title, app, kind });

/** The checked values of those arguments that the caller gave. */
export function givenArguments(given: unknown, { observe, ...checked }: Data): Data {
  const isGiven = (name: string): boolean => ((given as Data | undefined)?.[name] ?? undefined) !== undefined;
  return Object.fromEntries(Object.entries(checked).filter(([name]) => isGiven(name)));
}

/** How a call's outcome shows in a recording. Undefined for a failed try, which is left out. */
export function outcomeFlags(
  tool: string,
  args: Data,
  error: { readonly code: string; readonly hasActed?: boolean } | undefined,
): Pick<RecordedStep, 'isPartial' | 'isGone'> | undefined {
  if (!error) return {};
  if (error.hasActed) return { isPartial: true };
  return error.code === 'NOT_FOUND' && isPoll(tool, args) ? { isGone: true } : undefined;
}

/** A batch or a script is repeated by its steps. Of the calls that only look, a replay needs those that were waits. */
export function isWorthRepeating(tool: string, args: Data, isLook: boolean): boolean {
  if (tool === 'da_batch' || tool === 'da_script') return false;
  if (tool === 'da_element') return args.action !== 'read' || isPoll(tool, args);
  if (tool === 'da_screenshot' || tool === 'da_clipboard') return (args.savePath ?? args.text) !== undefined;
  return !isLook || tool.startsWith('da_wait_for_') || tool === 'da_verify_pixels' || tool === 'da_ask_for_help';
}

/** A script waits for an element by looking for it again and again. */
const isPoll = (tool: string, args: Data): boolean =>
  tool === 'da_element' && args.action === 'read' && args.timeoutMs === 0;

/** Adds a step, and merges a series of equal polls into one wait. A poll that found nothing comes with `isGone`. */
export function appendStep(steps: RecordedStep[], step: RecordedStep): void {
  const last = steps.at(-1);
  const isRepeat = isPoll(step.tool, step.args) && isDeepStrictEqual(last?.args, step.args);
  if (isRepeat) steps[steps.length - 1] = step;
  else if (!step.isGone) steps.push(step);
}

const weightOf = ({ args }: RecordedStep): number =>
  Object.values(args).reduce<number>(
    (sum, value) => sum + (typeof value === 'string' || Array.isArray(value) ? value.length : 1),
    0,
  );

export class Recording {
  #steps: RecordedStep[] = [];
  #weight = 0;
  #hasDroppedSteps = false;

  add(step: RecordedStep): void {
    const count = this.#steps.length;
    appendStep(this.#steps, step);
    if (this.#steps.length > count) this.#weight += weightOf(step);
    if (this.#steps.length <= MAX_STEPS && this.#weight <= MAX_WEIGHT) return;
    this.#steps = this.#steps.slice(Math.ceil(this.#steps.length / 2));
    this.#weight = this.#steps.reduce((sum, each) => sum + weightOf(each), 0);
    this.#hasDroppedSteps = true;
  }

  /** By default all the steps. It fails if some of those that are asked for are no longer kept. */
  last(count = Number.POSITIVE_INFINITY): RecordedStep[] {
    if (!this.#hasDroppedSteps || count <= this.#steps.length) return this.#steps.slice(-count);
    throw new DaError(
      'INPUT_TOO_LARGE',
      `only the last ${this.#steps.length} steps are still kept`,
      'Ask for no more than those with last.',
    );
  }
}

const recordings = new WeakMap<Client, Recording>();

export function recordingOf(client: Client): Recording {
  const recording = recordings.get(client) ?? new Recording();
  recordings.set(client, recording);
  return recording;
}
