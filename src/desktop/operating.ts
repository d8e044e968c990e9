// Operates one element: through accessibility where that works, by real input where it does not, and checks the outcome.

import { DaError, quote } from '../base/errors.ts';
import { parseQuery } from '../vision/match/query.ts';
import { unlikeness } from '../vision/match/search.ts';
import type { Control, ControlAction, State } from './accessibility.ts';
import { aimKeyboard } from './focus.ts';
import { click, whileHolding } from './gestures.ts';
import { movePointer } from './interruption.ts';
import { parseChord } from './keys.ts';
import { isInView, scrollTo } from './scrolling.ts';
import { ScreenWatch } from './settling.ts';
import { folded, type Item, isEditableCell } from './snapshot/item.ts';
import { controlNow, describeItem, locate, type Senses } from './snapshot/locating.ts';
import { type Mention, stale } from './snapshot/snapshots.ts';
import { survey, viewOf } from './snapshot/survey.ts';
import { Stack } from './stack.ts';
import { typeableCharacters, typeCharacters } from './typing.ts';
import { waitUntil } from './waiting.ts';

export type Means = 'accessibility' | 'input' | 'nothing';

export type Reading = Pick<Item, 'kind' | 'name' | 'value' | 'states'>;

const OUTCOME_MS = 1500;
const PRESS_REACTION_MS = 500;
const SHOWN_IN_ANY_FIELD = 14;
const MISREAD_SHARE = 0.15;
const FIELD_KINDS = ['input', 'password'];

const isSameText = (a: string, b: string): boolean => a.replace(/\r\n?/g, '\n') === b.replace(/\r\n?/g, '\n');
const isOn = (states: readonly State[]): boolean => states.includes('checked') || states.includes('selected');

export class Operator {
  readonly #senses: Senses;
  readonly #mention: Mention;
  readonly #what: string;

  constructor(senses: Senses, mention: Mention) {
    this.#senses = senses;
    this.#mention = mention;
    this.#what = describeItem(mention.item);
  }

  /** As it is now, even where it does not show. */
  async read(): Promise<Reading> {
    const control = await this.#control();
    if (!control) return locate(this.#senses, this.#mention);
    const { role: kind, name, value, states } = control;
    return { kind, name: name || this.#mention.item.name, value: kind === 'password' ? undefined : value, states };
  }

  /** Says too whether the screen answered. */
  async press(): Promise<{ by: Means; reacted: boolean }> {
    const { desktop, signal } = this.#senses;
    const item = await this.#reach();
    const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
    const by = await this.#press(item);
    const { changed, restless } = await watch.settle(
      { reactionMs: PRESS_REACTION_MS, quietMs: 0, timeoutMs: PRESS_REACTION_MS },
      signal,
    );
    return { by, reacted: (changed ?? restless) !== undefined };
  }

  async toggle(wanted: boolean | undefined): Promise<Means> {
    const item = await this.#reach();
    if (!['checkbox', 'radio', 'toggle', 'menu-item', 'cell', 'item'].includes(item.kind))
      throw this.#cannot('toggled', 'Use press.');
    const goal = wanted ?? !item.states.includes('checked');
    if (item.states.includes('checked') === goal) return 'nothing';
    // A box that is half checked takes two presses to clear, so nothing is pressed twice.
    const by = await this.#press(item);
    if (item.kind !== 'menu-item')
      await this.#expect(
        `become ${goal ? 'checked' : 'unchecked'}`,
        ({ states }) => states.includes('checked') === goal,
      );
    return by;
  }

  async select(): Promise<Means> {
    const item = await this.#reach();
    if (!['item', 'cell', 'tab', 'radio', 'menu-item', 'label', 'icon'].includes(item.kind))
      throw this.#cannot('selected', 'Use press, or set with a value.');
    if (item.kind === 'menu-item') return this.#press(item);
    if (item.kind !== 'cell' && item.kind !== 'item' && isOn(item.states)) return 'nothing';
    // Selecting a cell or a row by accessibility leaves the keyboard's cursor where it was.
    const action = item.kind === 'radio' ? 'press' : item.kind === 'tab' ? 'select' : undefined;
    if (action && (await this.#perform(item, action)) && (await this.#until(({ states }) => isOn(states))))
      return 'accessibility';
    await this.#click(item);
    if (item.control && item.kind !== 'label' && item.kind !== 'icon')
      await this.#expect('become selected', ({ states }) => isOn(states) || states.includes('focused'));
    return 'input';
  }

  async focus(): Promise<Means> {
    const { desktop, signal } = this.#senses;
    const { window } = this.#mention.item;
    if (window) await aimKeyboard(desktop, String(window.id), signal);
    const item = await this.#reach();
    if (item.states.includes('focused')) return 'nothing';
    const isFocused = ({ states }: Pick<Item, 'states'>): boolean => states.includes('focused');
    if (item.kind !== 'cell' && (await this.#perform(item, 'focus')) && (await this.#until(isFocused)))
      return 'accessibility';
    if (['button', 'toggle', 'checkbox', 'radio', 'link', 'menu-item', 'slider'].includes(item.kind) && item.control)
      throw this.#cannot('focused without being pressed', 'Reach it with Tab, or press it.');
    await this.#click(item);
    // Not every program reports its focus, but a click in a field gives it.
    if (item.control) await this.#until(isFocused);
    return 'input';
  }

  /** Toolkits select all of a field that gets the focus without a click, and typing would then replace it. */
  async focusForTyping(): Promise<void> {
    const by = await this.focus();
    const { kind, value, states } = await this.read().catch(() => this.#mention.item);
    const isMultiline = states.includes('multiline');
    // A document's paragraph is such a field too, and Ctrl+End would leave it.
    if (by === 'nothing' || (by === 'accessibility' && isMultiline) || !FIELD_KINDS.includes(kind) || value === '')
      return;
    await this.#tap(process.platform === 'darwin' ? 'Meta+ArrowDown' : isMultiline ? 'Ctrl+End' : 'End');
  }

  async set(value: string): Promise<Means> {
    const item = await this.#reach();
    if (item.kind === 'select') return this.#choose(item, value);
    if (item.kind === 'slider') return this.#slide(item, value);
    if (!(FIELD_KINDS.includes(item.kind) || isEditableCell(item)) || item.states.includes('readonly'))
      throw this.#cannot('given a value', 'Use toggle or select, or click it and use da_type.');
    const characters = typeableCharacters(value);
    const holds = ({ value: now }: Pick<Item, 'value'>): boolean =>
      now === undefined ||
      isSameText(now, value) ||
      (value.trim() !== '' && now.trim() !== '' && Number(now) === Number(value));
    const by =
      item.kind !== 'cell' && (await this.#setValue(item, value))
        ? 'accessibility'
        : await this.#retype(item, characters);
    // A cell shows its formula's result, and what OCR knew by its text has another now.
    if (item.kind !== 'cell' && item.control) await this.#expect('take the value', holds);
    else if (item.kind === 'input' && folded(value) !== '') await this.#expectShown(item, value);
    return by;
  }

  async scrollIntoView(): Promise<Means> {
    const { item } = this.#mention;
    let control = await this.#control();
    if (!control || isInView(control)) return 'nothing';
    const hasArrived = async (): Promise<true | undefined> => {
      const before = control?.area;
      control = await this.#control();
      return (control && isInView(control) && before?.y === control.area.y) || undefined;
    };
    const wait = { timeoutMs: OUTCOME_MS, intervalMs: 30, signal: this.#senses.signal };
    if ((await this.#perform(item, 'scrollIntoView')) && (await waitUntil(wait, hasArrived))) return 'accessibility';
    if (await scrollTo(this.#senses, item)) return 'input';
    throw stale(
      `${this.#what} is hidden, and scrolling does not bring it into view`,
      'Use da_scroll, then take a new da_snapshot.',
    );
  }

  #control(): Promise<Control | undefined> {
    return controlNow(this.#senses.desktop, this.#mention.item);
  }

  async #reach(): Promise<Item> {
    const control = await this.#control();
    if (control && !control.shown) await this.scrollIntoView();
    const item = await locate(this.#senses, this.#mention);
    if (item.states.includes('disabled'))
      throw new DaError('DISABLED', `the program has disabled ${this.#what}`, 'Do first what it waits for.');
    this.#senses.signal.throwIfAborted();
    return item;
  }

  /** Accessibility would reach past a modal dialog, which real input cannot. */
  async #mayBypassInput({ window, control }: Item): Promise<boolean> {
    if (!window || !control) return false;
    const windows = (await (await this.#senses.desktop.engine()).windows?.list()) ?? [];
    return windows.find(({ pid, isVisible }) => pid === window.pid && isVisible)?.id === window.id;
  }

  async #perform(item: Item, action: ControlAction): Promise<boolean> {
    const { accessibility } = await this.#senses.desktop.engine();
    const { window, control } = item;
    return (
      !!window &&
      !!control &&
      (await this.#mayBypassInput(item)) &&
      !!(await accessibility?.perform?.(window, control.id, action))
    );
  }

  async #setValue(item: Item, value: string): Promise<boolean> {
    const { accessibility } = await this.#senses.desktop.engine();
    const { window, control } = item;
    return (
      !!window &&
      !!control &&
      (await this.#mayBypassInput(item)) &&
      !!(await accessibility?.setValue?.(window, control.id, value))
    );
  }

  #tap(chord: string): Promise<void> {
    return whileHolding(this.#senses.desktop, parseChord(chord), async () => undefined);
  }

  async #click({ point }: Item): Promise<void> {
    const pointer = await this.#senses.desktop.need('pointer');
    await movePointer(pointer, point);
    await click(pointer, 'left', 1);
  }

  async #press(item: Item): Promise<Means> {
    // A menu that accessibility opens or uses does not close as it should, and a field's own action is Enter.
    const isForPointer = ['menu', 'menu-item', 'select', 'item', 'cell', ...FIELD_KINDS].includes(item.kind);
    if (!isForPointer && (await this.#perform(item, 'press'))) return 'accessibility';
    await this.#click(item);
    return 'input';
  }

  async #retype(item: Item, characters: readonly string[]): Promise<Means> {
    const { desktop, signal } = this.#senses;
    if (characters.includes('\t') || (characters.includes('\n') && !item.states.includes('multiline')))
      throw new DaError(
        'INVALID_ARGUMENT',
        `${this.#what} has to be typed into, where a tab or a line end would leave it`,
        'Leave those out, or use da_type.',
      );
    await this.focus();
    if (item.kind !== 'cell') await this.#tap(process.platform === 'darwin' ? 'Meta+A' : 'Ctrl+A');
    if (characters.length === 0) await this.#tap('Delete');
    await typeCharacters(desktop, characters, { signal, target: item.window });
    if (item.kind === 'cell' && characters.length > 0) await this.#tap('Enter');
    return 'input';
  }

  async #slide(item: Item, value: string): Promise<Means> {
    if (value.trim() === '' || !Number.isFinite(Number(value)))
      throw new DaError('INVALID_ARGUMENT', `${this.#what} takes a number`, 'Give one as value.');
    if (!(await this.#setValue(item, value)))
      throw this.#cannot('given a value', 'Drag it, or focus it and use the arrow keys.');
    await this.#expect(
      'take the value',
      (now) => Math.abs(Number(now.value) - Number(value)) <= 1e-4 * Math.abs(Number(value)),
    );
    return 'accessibility';
  }

  async #choose(item: Item, option: string): Promise<Means> {
    const { desktop, text, signal } = this.#senses;
    const isChosen = ({ value = '' }: Pick<Item, 'value'>): boolean => folded(value) === folded(option);
    if (isChosen(item)) return 'nothing';
    if ((await this.#setValue(item, option)) && (await this.#until(isChosen))) return 'accessibility';
    const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
    await this.#click(item);
    await watch.settle({ reactionMs: OUTCOME_MS, quietMs: 150, timeoutMs: OUTCOME_MS }, signal);
    const stack = await Stack.of(desktop);
    const { items } = await survey(desktop, text, viewOf(watch.layout, stack, stack.withId(item.window?.id)), signal);
    const options = items.filter(
      ({ kind, control, point }) =>
        control?.isInPopup || stack.popupAt(point) || kind === 'menu-item' || kind === 'item',
    );
    const wanted = options.find(({ name }) => folded(name) === folded(option));
    if (!wanted) {
      if (options.length > 0) await this.#tap('Escape');
      const names = options.slice(0, 30).map(({ name }) => quote(name, 40));
      throw new DaError(
        'NOT_FOUND',
        `${this.#what} shows no option ${quote(option)}, only ${names.join(', ') || 'none'}`,
        'Use one of those, or press it and scroll.',
      );
    }
    await this.#click(wanted);
    await this.#expect('take the value', isChosen);
    return 'input';
  }

  async #until(holds: (now: Reading) => boolean): Promise<boolean> {
    const wait = { timeoutMs: OUTCOME_MS, intervalMs: 20, signal: this.#senses.signal };
    return (await waitUntil(wait, async () => holds(await this.read()) || undefined)) ?? false;
  }

  async #expect(outcome: string, holds: (now: Reading) => boolean): Promise<void> {
    // What has gone cannot be checked, and STALE would say that nothing was done.
    const isMet = await this.#until(holds).catch(
      (error) => (error instanceof DaError && error.code === 'STALE') || Promise.reject(error),
    );
    if (isMet) return;
    const { value } = await this.read();
    throw this.#unmet(`${outcome}${value === undefined ? '' : `; it holds ${quote(value, 200)}`}`);
  }

  async #expectShown({ window, box }: Item, value: string): Promise<void> {
    const { desktop, text, signal } = this.#senses;
    // A field shows one end of a long text.
    const ends = [folded(value).slice(0, SHOWN_IN_ANY_FIELD), folded(value).slice(-SHOWN_IN_ANY_FIELD)];
    const isShown = await waitUntil({ timeoutMs: OUTCOME_MS, signal }, async () => {
      const stack = await Stack.of(desktop);
      const { elements } = await text.list(
        viewOf(await desktop.layout(), stack, stack.withId(window?.id)),
        undefined,
        signal,
      );
      const row = folded(
        elements.flatMap((element) => (Math.abs(element.box.y - box.y) < box.height ? element.text : [])).join(' '),
      );
      return ends.some((end) => unlikeness(row, parseQuery(end)) <= MISREAD_SHARE) || undefined;
    });
    if (!isShown) throw this.#unmet('show the text that was typed into it');
  }

  #unmet(outcome: string): DaError {
    return new DaError('TIMEOUT', `${this.#what} did not ${outcome}`, 'Look with da_snapshot before you try again.');
  }

  #cannot(done: string, nextStep: string): DaError {
    return new DaError('UNSUPPORTED', `${this.#what} cannot be ${done}`, nextStep);
  }
}
