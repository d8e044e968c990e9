import { hasCode, quote } from '../../base/errors.ts';
import type { Role, State } from '../../desktop/accessibility.ts';
import {
  type Connection,
  requireName,
  type Text,
  type Timeout,
  textArguments,
  type WaitOptions,
} from './connection.ts';

/** What tells an element from others with the same name. */
export interface ElementOptions {
  readonly kind?: Role;
  /** Another text of its row or card. */
  readonly near?: string;
  /** Which of several equal matches, from 0. */
  readonly index?: number;
  /** Accepts only this very spelling. */
  readonly exact?: boolean;
}

interface Selector extends ElementOptions {
  readonly name?: string;
  readonly window?: string;
  readonly ref?: string;
}

export interface ClickOptions extends Timeout {
  readonly button?: 'left' | 'middle' | 'right';
  readonly count?: number;
  readonly modifiers?: readonly string[];
}

/** An element as it was at one moment. */
export interface ElementState {
  readonly ref: string;
  readonly kind: Role;
  readonly name: string;
  readonly value?: string;
  readonly states?: readonly State[];
  readonly visible: boolean;
}

/**
 * An element by its name. Each method finds it anew and waits for it. It fails with `NOT_FOUND` if there is none in time,
 * and with `AMBIGUOUS` if several fit.
 */
export class ElementLocator {
  readonly #connection: Connection;
  readonly #selector: Selector;

  constructor(connection: Connection, selector: Selector) {
    const { name, ref } = selector;
    requireName(name ?? ref, "get('Save')");
    this.#connection = connection;
    this.#selector = name === undefined ? selector : { ...selector, name: String(name) };
  }

  /** Presses it. With a button, a count or modifiers, it always uses the real pointer. */
  async click({ timeoutMs, ...pointer }: ClickOptions = {}): Promise<void> {
    if (Object.keys(pointer).length === 0) await this.#act('press', { timeoutMs });
    else await this.#connection.call('da_click', { ref: (await this.read({ timeoutMs })).ref, ...pointer });
  }

  async hover(options?: Timeout): Promise<void> {
    await this.#connection.call('da_move_mouse', { ref: (await this.read(options)).ref });
  }

  /** Replaces a field's text, picks an option or moves a slider, and checks that it holds the value. */
  async set(value: string | number, options?: Timeout): Promise<void> {
    await this.#act('set', { ...options, value });
  }

  /** Makes it checked or unchecked. Without `on`, it flips it. */
  async toggle(on?: boolean, options?: Timeout): Promise<void> {
    await this.#act('toggle', { ...options, value: on });
  }

  /** Selects a row, a tab or a radio button. */
  async select(options?: Timeout): Promise<void> {
    await this.#act('select', { ...options });
  }

  async focus(options?: Timeout): Promise<void> {
    await this.#act('focus', { ...options });
  }

  async scrollIntoView(options?: Timeout): Promise<void> {
    await this.#act('scroll_into_view', { ...options });
  }

  /** Adds text to a field with real keys. */
  async type(text: Text, { timeoutMs = this.#actionTimeoutMs }: Timeout = {}): Promise<void> {
    await this.#connection.call('da_type', { ...this.#selector, ...textArguments(text), timeoutMs });
  }

  read(options?: Timeout): Promise<ElementState> {
    return this.#act('read', { ...options });
  }

  /** The text of a field, the option of a select or the number of a slider. It is empty where there is none. */
  async value(options?: Timeout): Promise<string> {
    return (await this.#readField(options)).value ?? '';
  }

  async isChecked(options?: Timeout): Promise<boolean> {
    return (await this.#readField(options)).states?.includes('checked') ?? false;
  }

  /** A label that is out of view may stand for its field only once it shows. */
  async #readField(options?: Timeout): Promise<ElementState> {
    const state = await this.read(options);
    if (state.kind !== 'label' || state.visible) return state;
    await this.scrollIntoView(options);
    return this.read(options);
  }

  /** Looks once, without waiting. Several matches count as visible. */
  async isVisible(): Promise<boolean> {
    return (await this.#whyHidden()) === undefined;
  }

  /** Waits until it shows, or until it is gone. Fails with `TIMEOUT`. */
  async waitFor({ gone = false, timeoutMs = this.#connection.timeoutMs }: WaitOptions = {}): Promise<void> {
    let reason: string | undefined;
    const probe = async (): Promise<true | undefined> => {
      reason = await this.#whyHidden();
      return (reason !== undefined) === gone || undefined;
    };
    if (await this.#connection.poll(probe, timeoutMs)) return;
    await this.#connection.timedOut(timeoutMs, gone ? `${this} still shows` : `${this} does not show: ${reason}`);
  }

  toString(): string {
    const { ref = '', name = ref, window, near } = this.#selector;
    return `${quote(name)}${near ? ` near ${quote(near)}` : ''}${window ? ` in ${quote(window)}` : ''}`;
  }

  get #actionTimeoutMs(): number | undefined {
    return this.#selector.window === undefined ? this.#connection.frontTimeoutMs : this.#connection.timeoutMs;
  }

  /** Undefined if it shows. */
  async #whyHidden(): Promise<string | undefined> {
    try {
      return (await this.read({ timeoutMs: 0 })).visible ? undefined : 'it is out of view or covered';
    } catch (error) {
      if (hasCode(error, 'AMBIGUOUS')) return undefined;
      if (hasCode(error, 'NOT_FOUND')) return error.reason;
      throw error;
    }
  }

  #act<Result>(action: string, { timeoutMs, ...rest }: Timeout & { value?: unknown }): Promise<Result> {
    const args = { action, ...this.#selector, ...rest, timeoutMs: timeoutMs ?? this.#actionTimeoutMs };
    return this.#connection.call('da_element', args);
  }
}
