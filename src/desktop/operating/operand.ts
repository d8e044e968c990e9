// One element while it is operated: the ways to reach it, and to check what became of it.
import { DaError, quote } from '../../base/errors.ts';
import type { Accessibility, Control, ControlAction } from '../accessibility.ts';
import type { WindowInfo } from '../engine.ts';
import { click, moveAnd, whileHolding } from '../input/gestures.ts';
import { parseChord } from '../input/keys.ts';
import type { Item } from '../snapshot/item.ts';
import { controlNow, describeItem, locate, type Senses } from '../snapshot/locating.ts';
import { type Mention, stale } from '../snapshot/snapshots.ts';
import { waitUntil } from '../waiting.ts';
import { isInView, scrollTo } from './scrolling.ts';

export type Means = 'accessibility' | 'input' | 'nothing';
export type Reading = Pick<Item, 'kind' | 'name' | 'value' | 'states'>;

export const OUTCOME_MS = 1500;

export class Operand {
  readonly senses: Senses;
  /** As a snapshot had it. */
  readonly item: Item;
  readonly what: string;
  readonly #mention: Mention;

  constructor(senses: Senses, mention: Mention) {
    this.senses = senses;
    this.item = mention.item;
    this.what = describeItem(mention.item);
    this.#mention = mention;
  }

  /** As it is now, even where it does not show. */
  async read(): Promise<Reading> {
    const control = await this.#control();
    if (!control) return locate(this.senses, this.#mention);
    const { role: kind, name, value, states } = control;
    return { kind, name: name || this.item.name, value: kind === 'password' ? undefined : value, states };
  }

  /** As it is now, in view and ready for input. */
  async reach(): Promise<Item> {
    const control = await this.#control();
    if (control && !control.shown) await this.scrollIntoView();
    const item = await locate(this.senses, this.#mention);
    if (item.states.includes('disabled'))
      throw new DaError('DISABLED', `the program has disabled ${this.what}`, 'Do first what it waits for.');
    this.senses.signal.throwIfAborted();
    return item;
  }

  async scrollIntoView(): Promise<Means> {
    let control = await this.#control();
    if (!control || isInView(control)) return 'nothing';
    const hasArrived = async (): Promise<true | undefined> => {
      const before = control?.area;
      control = await this.#control();
      return (control && isInView(control) && before?.y === control.area.y) || undefined;
    };
    const wait = { timeoutMs: OUTCOME_MS, intervalMs: 30, signal: this.senses.signal };
    if ((await this.perform('scrollIntoView')) && (await waitUntil(wait, hasArrived))) return 'accessibility';
    if (await scrollTo(this.senses, this.item)) return 'input';
    throw stale(
      `${this.what} is hidden, and scrolling does not bring it into view`,
      'Use da_scroll, then take a new da_snapshot.',
    );
  }

  perform(action: ControlAction): Promise<boolean> {
    return this.#bypassingInput((accessibility, window, id) => accessibility.perform?.(window, id, action));
  }

  setValue(value: string): Promise<boolean> {
    return this.#bypassingInput((accessibility, window, id) => accessibility.setValue?.(window, id, value));
  }

  tap(chord: string): Promise<void> {
    return whileHolding(this.senses.desktop, parseChord(chord), async () => undefined);
  }

  async click({ point }: Item): Promise<void> {
    const pointer = await this.senses.desktop.need('pointer');
    await moveAnd(pointer, point, this.senses.signal, () => click(pointer, 'left', 1));
  }

  async comesTo(holds: (now: Reading) => boolean): Promise<boolean> {
    const wait = { timeoutMs: OUTCOME_MS, intervalMs: 20, signal: this.senses.signal };
    return (await waitUntil(wait, async () => holds(await this.read()) || undefined)) ?? false;
  }

  async expect(outcome: string, holds: (now: Reading) => boolean): Promise<void> {
    // What has gone cannot be checked, and STALE would say that nothing was done.
    const isGone = (error: unknown): boolean => error instanceof DaError && error.code === 'STALE';
    if (await this.comesTo(holds).catch((error) => isGone(error) || Promise.reject(error))) return;
    const { value } = await this.read();
    throw this.didNot(`${outcome}${value === undefined ? '' : `; it holds ${quote(value, 200)}`}`);
  }

  didNot(outcome: string): DaError {
    return new DaError('TIMEOUT', `${this.what} did not ${outcome}`, 'Look with da_snapshot before you try again.');
  }

  cannotBe(done: string, nextStep: string): DaError {
    return new DaError('UNSUPPORTED', `${this.what} cannot be ${done}`, nextStep);
  }

  #control(): Promise<Control | undefined> {
    return controlNow(this.senses.desktop, this.item);
  }

  /** Only in a program's topmost window: accessibility would reach past a modal dialog, which real input cannot. */
  async #bypassingInput(
    act: (accessibility: Accessibility, window: WindowInfo, id: string) => Promise<boolean> | undefined,
  ): Promise<boolean> {
    const { accessibility, windows } = await this.senses.desktop.engine();
    const { window, control } = this.item;
    if (!accessibility || !window || !control) return false;
    const topmost = (await windows?.list())?.find(({ pid, isVisible }) => pid === window.pid && isVisible);
    return topmost?.id === window.id && ((await act(accessibility, topmost, control.id)) ?? false);
  }
}
