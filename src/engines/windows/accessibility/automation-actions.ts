// What UI Automation's patterns do with an element.
import type { ControlAction } from '../../../desktop/accessibility.ts';
import { type ComScope, guid, type Ref } from '../com/scope.ts';
import type { Value } from '../com/variants.ts';
import { Acc } from './constants.ts';
import { type Facts, hasWorked, mayHavePressed } from './source.ts';

export type Node = Ref<'IUIAutomationElement'>;
type Pattern =
  | 'Invoke'
  | 'Toggle'
  | 'ExpandCollapse'
  | 'Selection'
  | 'SelectionItem'
  | 'ScrollItem'
  | 'Text'
  | 'Value'
  | 'RangeValue';

/**
 * In these toolkits, Invoke can block until a dialog that it opens has closed, and UI Automation cannot read that
 * dialog meanwhile.
 */
const BLOCKING_TOOLKITS: readonly Value[] = ['Win32', 'WinForm', 'Qt'];

/** A multi-line field need only give its whole text through the Text pattern. A value this long may have been cut. */
const MAX_TRUSTED_VALUE = 4096;

export class Actions {
  readonly #com: ComScope;
  readonly #node: Node;
  readonly #facts: Facts;

  constructor(com: ComScope, node: Node, facts: Facts) {
    this.#com = com;
    this.#node = node;
    this.#facts = facts;
  }

  async value(): Promise<string | undefined> {
    const { role } = this.#facts;
    const number =
      role === 'slider' || role === 'progress' ? await this.#current(Acc.UIA_RangeValueValuePropertyId) : undefined;
    const value = number ?? (await this.#current(Acc.UIA_ValueValuePropertyId));
    const mayBeCut = value === undefined || String(value).length >= MAX_TRUSTED_VALUE;
    const text = role === 'input' && mayBeCut ? await this.#wholeText() : undefined;
    return (text ?? value ?? (role === 'select' ? await this.#chosenName() : undefined))?.toString();
  }

  async perform(action: ControlAction): Promise<boolean> {
    const com = this.#com;
    if (action === 'press') return this.#press();
    if (action === 'select') return this.#select(this.#node);
    if (action === 'focus') return hasWorked(await com.act(() => com.call(this.#node, 'SetFocus')));
    const item = await this.#pattern('ScrollItem');
    return item !== undefined && hasWorked(await com.act(() => com.call(item, 'ScrollIntoView')));
  }

  async setValue(value: string, findOption: () => Promise<Node | undefined>): Promise<boolean> {
    const com = this.#com;
    const { role } = this.#facts;
    if (role === 'select') return this.#choose(findOption);
    const range = role === 'slider' ? await this.#pattern('RangeValue') : undefined;
    if (range) {
      const number = value.trim() === '' ? Number.NaN : Number(value);
      return Number.isFinite(number) && hasWorked(await com.act(() => com.call(range, 'SetValue', number)));
    }
    const field = await this.#pattern('Value');
    return field !== undefined && hasWorked(await com.act(() => com.call(field, 'SetValue', com.string(value))));
  }

  async #press(): Promise<boolean> {
    const com = this.#com;
    const toggle = await this.#pattern('Toggle');
    // A row with a tick has both, and a press is meant for the row.
    const invoke = toggle && this.#facts.role !== 'item' ? undefined : await this.#pattern('Invoke');
    if (invoke) {
      if (BLOCKING_TOOLKITS.includes(await this.#current(Acc.UIA_FrameworkIdPropertyId))) return false;
      return mayHavePressed(await com.act(() => com.call(invoke, 'Invoke')));
    }
    if (toggle) return mayHavePressed(await com.act(() => com.call(toggle, 'Toggle')));
    return ['radio', 'tab'].includes(this.#facts.role) && this.#select(this.#node);
  }

  async #select(node: Node): Promise<boolean> {
    const item = await this.#pattern('SelectionItem', node);
    return item !== undefined && hasWorked(await this.#com.act(() => this.#com.call(item, 'Select')));
  }

  /** Some toolkits make a list's options only when it opens. */
  async #choose(findOption: () => Promise<Node | undefined>): Promise<boolean> {
    const com = this.#com;
    const ready = await findOption();
    if (ready) return this.#select(ready);
    const list = this.#facts.states.includes('collapsed') ? await this.#pattern('ExpandCollapse') : undefined;
    if (!list) return false;
    com.undoAtEnd(list, 'Collapse');
    await com.call(list, 'Expand');
    const option = await findOption();
    return option !== undefined && this.#select(option);
  }

  async #wholeText(): Promise<string | undefined> {
    const com = this.#com;
    const text = await this.#pattern('Text');
    const range =
      text && (await com.object('IUIAutomationTextRange', (out) => com.call(text, 'get_DocumentRange', out)));
    const noLimit = -1;
    return range && com.text((out) => com.call(range, 'GetText', noLimit, out));
  }

  /** A list that cannot be typed into may have no value of its own. */
  async #chosenName(): Promise<Value> {
    const com = this.#com;
    const list = await this.#pattern('Selection');
    const all =
      list && (await com.object('IUIAutomationElementArray', (out) => com.call(list, 'GetCurrentSelection', out)));
    const first = all && (await com.object('IUIAutomationElement', (out) => com.callSync(all, 'GetElement', 0, out)));
    return first && this.#current(Acc.UIA_NamePropertyId, first);
  }

  #current(property: number, node = this.#node): Promise<Value> {
    return this.#com.value((out) => this.#com.call(node, 'GetCurrentPropertyValueEx', property, 1, out));
  }

  #pattern<Name extends Pattern>(
    pattern: Name,
    node = this.#node,
  ): Promise<Ref<`IUIAutomation${Name}Pattern`> | undefined> {
    const id = Acc[`UIA_${pattern}PatternId`];
    const iid = guid(`IID_IUIAutomation${pattern}Pattern`);
    return this.#com.object(`IUIAutomation${pattern}Pattern`, (out) =>
      this.#com.call(node, 'GetCurrentPatternAs', id, iid, out),
    );
  }
}
