import { DaError } from '../../base/errors.ts';
import type { Launched } from '../../desktop/engine.ts';
import { type Arguments, type Connection, type Text, type Timeout, textArguments } from './connection.ts';
import { ElementLocator, type ElementOptions } from './element.ts';
import { type KeyOptions, type Snapshot, type SnapshotOptions, WindowLocator } from './window.ts';

export type Locator = ElementLocator | WindowLocator;

export interface LaunchOptions {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** How long to wait for the program to end. */
  readonly timeoutMs?: number;
  /** If false, the program ends with the server. */
  readonly detached?: boolean;
}

/** The `desktop` of `da_script`, `da-mcp run` and the library. Every step is a tool call, under the same checks. */
export class ScriptDesktop {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  window(title: string | number): WindowLocator {
    return new WindowLocator(this.#connection, title);
  }

  /** An element of whichever window is in front at the time of each action. */
  get(name: string, options?: ElementOptions): ElementLocator {
    return new ElementLocator(this.#connection, { name, ...options });
  }

  /** An element by its ref in an outline, for one that has no name of its own. */
  ref(ref: string): ElementLocator {
    return new ElementLocator(this.#connection, { ref });
  }

  /** Chooses a menu item of the window in front. */
  async menu(...path: string[]): Promise<void> {
    await this.#connection.call('da_menu', { path: path.flat(), timeoutMs: this.#connection.frontTimeoutMs });
  }

  /** The outline of the window in front. */
  async snapshot(options?: SnapshotOptions): Promise<string> {
    return (await this.#connection.call<Snapshot>('da_snapshot', { ...options })).text;
  }

  /** Starts a program, or opens a file or a URL. No shell reads the arguments. */
  launch(argv: readonly string[], options?: LaunchOptions): Promise<Launched> {
    return this.#connection.call('da_launch', { argv, ...options });
  }

  async key(key: string, options?: KeyOptions): Promise<void> {
    await this.#connection.call('da_key', { key, ...options });
  }

  async type(text: Text): Promise<void> {
    await this.#connection.call('da_type', textArguments(text));
  }

  /** Gives the name of the first locator that shows. Fails with `TIMEOUT`. */
  async waitForAny<Name extends string>(
    locators: Readonly<Record<Name, Locator>>,
    { timeoutMs = this.#connection.timeoutMs }: Timeout = {},
  ): Promise<Name> {
    const entries = Object.entries<Locator>(locators ?? {}) as [Name, Locator][];
    if (entries.length === 0 || entries.some(([, locator]) => typeof locator?.isVisible !== 'function'))
      throw new DaError(
        'INVALID_ARGUMENT',
        'waitForAny takes windows and elements by name',
        "Write it like waitForAny({ saved: form.get('Saved'), refused: desktop.window('Error') }).",
      );
    const first = await this.#connection.poll(async () => {
      for (const [name, locator] of entries) if (await locator.isVisible()) return name;
      return undefined;
    }, timeoutMs);
    return (
      first ??
      this.#connection.timedOut(timeoutMs, `none of these shows: ${entries.map(([, locator]) => locator).join(', ')}`)
    );
  }

  /** Runs any tool. It gives the tool's data, or `{ text }` where the tool answers in text. */
  call(tool: string, args?: Arguments): Promise<unknown> {
    return this.#connection.call(tool, args);
  }

  /** Sets how long every later step waits for its target. */
  setDefaultTimeout(timeoutMs: number): void {
    this.#connection.timeoutMs = timeoutMs;
    this.#connection.frontTimeoutMs = timeoutMs;
  }
}
