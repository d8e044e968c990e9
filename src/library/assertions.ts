import { DaError, hasCode, quote } from '../base/errors.ts';
import type { Connection, Timeout } from '../scripting/api/connection.ts';
import type { Locator } from '../scripting/api/desktop.ts';
import { ElementLocator, type ElementState } from '../scripting/api/element.ts';

const MAX_QUOTED_LENGTH = 1000;

type Expected = string | RegExp;

interface Observation {
  readonly holds: boolean;
  /** Completes "but …". */
  readonly actual: string;
}

const shown = (expected: Expected): string => (typeof expected === 'string' ? quote(expected) : String(expected));
/** `search` ignores the position that a global expression remembers. */
const matches = (text: string, pattern: RegExp): boolean => text.search(pattern) >= 0;
const spaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Each assertion looks again until it holds, and otherwise fails with `TIMEOUT` and what it last saw. */
export class Assertions {
  readonly #connection: Connection;
  readonly #locator: Locator;
  readonly #isNegated: boolean;

  constructor(connection: Connection, locator: Locator, isNegated = false) {
    this.#connection = connection;
    this.#locator = locator;
    this.#isNegated = isNegated;
  }

  /** The opposite assertions. Apart from `toBeVisible`, they still need the element to exist. */
  get not(): Assertions {
    return new Assertions(this.#connection, this.#locator, !this.#isNegated);
  }

  async toBeVisible(options?: Timeout): Promise<void> {
    await this.#retry('be visible', options, async () => {
      const holds = await this.#locator.isVisible();
      return { holds, actual: holds ? 'it shows' : 'it does not show' };
    });
  }

  /** A string must be the whole value. */
  async toHaveValue(expected: Expected, options?: Timeout): Promise<void> {
    await this.#retry(`have the value ${shown(expected)}`, options, async () => {
      const { value = '' } = await this.#read();
      const holds = typeof expected === 'string' ? value === expected : matches(value, expected);
      return { holds, actual: `its value is ${quote(value, MAX_QUOTED_LENGTH)}` };
    });
  }

  async toBeChecked(options?: Timeout): Promise<void> {
    await this.#retry('be checked', options, async () => {
      const holds = (await this.#read()).states?.includes('checked') ?? false;
      return { holds, actual: holds ? 'it is checked' : 'it is not checked' };
    });
  }

  async toBeEnabled(options?: Timeout): Promise<void> {
    await this.#retry('be enabled', options, async () => {
      const holds = !(await this.#read()).states?.includes('disabled');
      return { holds, actual: holds ? 'it is enabled' : 'it is disabled' };
    });
  }

  /** Searches all of a window's text, or an element's name and value. In a string, all white space is alike. */
  async toContainText(expected: Expected, options?: Timeout): Promise<void> {
    await this.#retry(`contain ${shown(expected)}`, options, async () => {
      const text = await this.#text();
      const holds = typeof expected === 'string' ? spaced(text).includes(spaced(expected)) : matches(text, expected);
      return { holds, actual: `its text is ${quote(text, MAX_QUOTED_LENGTH)}` };
    });
  }

  async #text(): Promise<string> {
    const locator = this.#locator;
    if (locator instanceof ElementLocator) {
      const { name, value = '' } = await this.#read();
      return `${name} ${value}`.trim();
    }
    if (await locator.isVisible()) return locator.read();
    throw new DaError('NOT_FOUND', 'it is not open', 'Check its title.');
  }

  #read(): Promise<ElementState> {
    if (this.#locator instanceof ElementLocator) return this.#locator.read({ timeoutMs: 0 });
    throw new DaError('INVALID_ARGUMENT', `${this.#locator} has no value or state`, 'Name an element with get().');
  }

  async #retry(claim: string, options: Timeout | undefined, observe: () => Promise<Observation>): Promise<void> {
    const timeoutMs = options?.timeoutMs ?? this.#connection.timeoutMs;
    let actual = '';
    const probe = async (): Promise<true | undefined> => {
      try {
        const observation = await observe();
        actual = observation.actual;
        return observation.holds !== this.#isNegated || undefined;
      } catch (error) {
        if (!hasCode(error, 'NOT_FOUND')) throw error;
        actual = error.reason;
        return undefined;
      }
    };
    if (await this.#connection.poll(probe, timeoutMs)) return;
    const expectation = `${this.#locator} was expected ${this.#isNegated ? 'not to' : 'to'} ${claim}, but ${actual}`;
    await this.#connection.timedOut(timeoutMs, expectation, 'If the program is only slow, raise timeoutMs.');
  }
}
