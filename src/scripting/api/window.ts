import { DaError, hasCode, quote } from '../../base/errors.ts';
import { fromEdges, type Point, type Rect } from '../../base/geometry.ts';
import type { Role, State } from '../../desktop/accessibility.ts';
import {
  type Arguments,
  type Connection,
  requireName,
  type Text,
  textArguments,
  type WaitOptions,
} from './connection.ts';
import { ElementLocator, type ElementOptions } from './element.ts';

export interface KeyOptions {
  /** How many times to press it. */
  readonly count?: number;
  readonly holdMs?: number;
}

/** One line of a snapshot. `x` and `y` are the point that a click would hit. */
export interface SnapshotItem extends Point {
  readonly ref: string;
  readonly kind: Role;
  readonly name: string;
  readonly value?: string;
  readonly states: readonly State[];
}

export interface Snapshot {
  readonly text: string;
  readonly items: readonly SnapshotItem[];
}

export interface SnapshotOptions {
  readonly brief?: boolean;
  readonly find?: string;
}

export interface TextPage {
  readonly content: string;
  readonly nextOffset?: number;
}

interface Displays {
  readonly scale: number;
  readonly displays: readonly { readonly primary: boolean; readonly scaleFactor: number }[];
}

/** A window by its title, whole words of that, its app's name or its id. Each method finds it anew and waits for it. */
export class WindowLocator {
  readonly #connection: Connection;
  readonly #name: string;

  constructor(connection: Connection, name: string | number) {
    requireName(name, "desktop.window('Notes')");
    this.#connection = connection;
    this.#name = String(name);
  }

  get(name: string, options?: ElementOptions): ElementLocator {
    return new ElementLocator(this.#connection, { name, window: this.#name, ...options });
  }

  /** Chooses a menu item, as in `menu('File', 'Save As')`. */
  async menu(...path: string[]): Promise<void> {
    await this.#act('da_menu', { path: path.flat() });
  }

  /** All its text, in view or not, as Markdown. */
  async read(): Promise<string> {
    const pages: string[] = [];
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const page: TextPage = await this.#call('da_read', { offset });
      pages.push(page.content);
      offset = page.nextOffset;
    }
    return pages.join('');
  }

  /** The outline that `da_snapshot` gives. */
  async snapshot(options?: SnapshotOptions): Promise<string> {
    return (await this.#call<Snapshot>('da_snapshot', { ...options })).text;
  }

  /** The lines of its outline, as data. */
  async items(): Promise<readonly SnapshotItem[]> {
    return (await this.#call<Snapshot>('da_snapshot')).items;
  }

  /** Focuses it, and presses a key or a shortcut such as `Ctrl+S`. */
  async key(key: string, options?: KeyOptions): Promise<void> {
    await this.#act('da_key', { key, ...options });
  }

  /** Focuses it, and types at the caret. */
  async type(text: Text): Promise<void> {
    await this.#act('da_type', textArguments(text));
  }

  async focus(): Promise<void> {
    await this.#act('da_window_focus');
  }

  /** Looks once, without waiting. */
  async isVisible(): Promise<boolean> {
    try {
      return (await this.#wait({ timeoutMs: 0 })).isVisible;
    } catch (error) {
      if (hasCode(error, 'TIMEOUT')) return false;
      throw error;
    }
  }

  /** Waits until it is open, or until it is gone. Fails with `TIMEOUT`. */
  async waitFor(options: WaitOptions = {}): Promise<void> {
    await this.#wait(options);
  }

  /** Asks it to close. `closed` is false if it stays open, as when it asks a question first. */
  async close(): Promise<{ closed: boolean }> {
    const { closed = false } = await this.#call<{ closed?: boolean }>('da_window_manage', { action: 'close' });
    return { closed };
  }

  /**
   * Turns offsets from its top left corner into the coordinates that tools take. Offsets are pixels at 100% display scale,
   * so they hold when the window moves or the screen changes.
   */
  async points(...offsets: readonly (readonly [x: number, y: number])[]): Promise<[x: number, y: number][]> {
    const { rect } = await this.#wait({});
    if (!rect) throw new DaError('UNSUPPORTED', `this desktop does not tell where ${this} is`, 'Use a name.');
    const { scale, displays } = await this.#connection.call<Displays>('da_list_displays');
    const factor = (displays.find(({ primary }) => primary)?.scaleFactor ?? 1) / scale;
    return offsets.map(([x, y]) => [rect.x + x * factor, rect.y + y * factor]);
  }

  /** As `points`, for the `x` and `y` of a tool. */
  async point(x: number, y: number): Promise<Point> {
    const [point] = await this.points([x, y]);
    return { x: point[0], y: point[1] };
  }

  /** As `points`, for the `region` of a tool. */
  async region(x: number, y: number, width: number, height: number): Promise<Rect> {
    const [[left, top], [right, bottom]] = await this.points([x, y], [x + width, y + height]);
    return fromEdges(left, top, right, bottom);
  }

  toString(): string {
    return `the window ${quote(this.#name)}`;
  }

  #wait({ gone, timeoutMs }: WaitOptions): Promise<{ isVisible: boolean; rect: Rect | null }> {
    const args = { window: this.#name, gone, timeoutMs: timeoutMs ?? this.#connection.timeoutMs };
    return this.#connection.call('da_wait_for_window', args);
  }

  #act(tool: string, args?: Arguments): Promise<unknown> {
    return this.#connection.call(tool, { window: this.#name, timeoutMs: this.#connection.timeoutMs, ...args });
  }

  /** For the tools that do not wait for their window. It is nearly always open, so the wait comes only after a miss. */
  async #call<Result>(tool: string, args?: Arguments): Promise<Result> {
    const call = (): Promise<Result> => this.#connection.call(tool, { window: this.#name, ...args });
    try {
      return await call();
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND') || error.hasActed) throw error;
      await this.#wait({});
      return call();
    }
  }
}
