import { quote } from '../../base/errors.ts';
import { contains, describeRect, intersection, type Point } from '../../base/geometry.ts';
import type { Desktop } from '../desktop.ts';
import type { Engine, Popup, WindowInfo } from '../engine.ts';

/** The windows of the program that started the server: the nearest ancestor that has any, unless it is the shell. */
function clientWindows(engine: Engine, windows: readonly WindowInfo[]): WindowInfo[] {
  for (const pid of engine.programs?.ancestors() ?? []) {
    const own = windows.filter((window) => window.pid === pid);
    if (own.length > 0) return own.some((window) => window.isShell) ? [] : own;
  }
  return [];
}

/** What lies over what, at one moment. */
export class Stack {
  /** Topmost first. */
  readonly windows: readonly WindowInfo[];
  /** The windows that hide what is below them and take its clicks, topmost first. */
  readonly covers: readonly WindowInfo[];
  /** The client's own windows. */
  readonly own: readonly WindowInfo[];
  readonly popups: readonly Popup[];
  /** When it was listed, on the clock of `performance.now`. */
  readonly time = performance.now();

  constructor(windows: readonly WindowInfo[], own: readonly WindowInfo[], popups: readonly Popup[]) {
    this.windows = windows;
    this.covers = windows.filter(({ isVisible, isClickThrough }) => isVisible && !isClickThrough);
    this.own = own;
    this.popups = popups;
  }

  /** Listing the open menus takes about as long as listing the windows, so a caller may do without them. */
  static async of(desktop: Desktop, { withPopups = true } = {}): Promise<Stack> {
    const engine = await desktop.engine();
    const [windows = [], popups = []] = await Promise.all([
      engine.windows?.list(),
      withPopups ? engine.windows?.popups() : undefined,
    ]);
    const stack = new Stack(windows, clientWindows(engine, windows), popups);
    desktop.history.noteWindows(stack);
    return stack;
  }

  /** The windows that an agent may be told of: no panel, wallpaper or overlay, and none that is off limits. */
  get programWindows(): WindowInfo[] {
    return this.windows.filter(({ isShell, isDenied, isClickThrough }) => !isShell && !isDenied && !isClickThrough);
  }

  /** Equal for two stacks in which the same windows and popups show in the same places. */
  get fingerprint(): string {
    const places = [...this.covers, ...this.popups].map(({ pid, area }) => `${pid} ${describeRect(area)}`);
    return `${this.covers.map(({ id }) => id)} ${places}`;
  }

  get focused(): WindowInfo | undefined {
    return this.windows.find(({ isFocused }) => isFocused);
  }

  /** The focused window, or the topmost other one if that is the client's own. A modal dialog stands for its owner. */
  get front(): WindowInfo | undefined {
    const others = this.programWindows.filter((window) => window.isVisible && !this.own.includes(window));
    const front = others.find(({ isFocused }) => isFocused) ?? others[0];
    return front && (this.blockerOf(front) ?? front);
  }

  withId(id: number | undefined): WindowInfo | undefined {
    return this.windows.find((window) => window.id === id);
  }

  /** Whether `window` is a dialog of `owner`, or a dialog of one of those. */
  isOwnedBy(window: WindowInfo, owner: WindowInfo): boolean {
    const seen = new Set<number>();
    for (let id = window.ownerId; id !== undefined && !seen.has(id); id = this.withId(id)?.ownerId) {
      if (id === owner.id) return true;
      seen.add(id);
    }
    return false;
  }

  /** The topmost modal dialog that keeps input from a window. */
  blockerOf(window: WindowInfo): WindowInfo | undefined {
    const blocks = (dialog: WindowInfo): boolean =>
      dialog.ownerId === undefined
        ? dialog.pid !== undefined && dialog.pid === window.pid && !window.isModal && !this.isOwnedBy(window, dialog)
        : this.isOwnedBy(dialog, window);
    return this.covers.find((dialog) => dialog.isModal && dialog.id !== window.id && blocks(dialog));
  }

  /** The topmost window that lies over any of this one. */
  coverOf(window: WindowInfo): WindowInfo | undefined {
    const depth = this.covers.findIndex(({ id }) => id === window.id);
    return this.covers
      .slice(0, Math.max(0, depth))
      .find(({ isShell, area }) => !isShell && intersection(area, window.area));
  }

  /** Says which window lies over this one, if any. */
  coverNote(window: WindowInfo): string | undefined {
    const cover = this.coverOf(window);
    return cover && `${quote(cover.title)} ${cover.isUnplaced ? 'may cover' : 'covers'} part of it.`;
  }

  popupAt(point: Point): Popup | undefined {
    return this.popups.find(({ area }) => contains(area, point));
  }

  /** The popups of programs that have a window. The others are notifications and the like, which take no input. */
  get menus(): Popup[] {
    return this.popups.filter((popup) => this.covers.some(({ pid }) => pid === popup.pid));
  }

  menuAt(point: Point): Popup | undefined {
    const popup = this.popupAt(point);
    return popup && this.covers.some(({ pid }) => pid === popup.pid) ? popup : undefined;
  }

  /** A menu counts as part of its program's focused window, or else of its topmost one. */
  windowAt(point: Point): WindowInfo | undefined {
    const popup = this.popupAt(point);
    if (!popup) return this.covers.find(({ area }) => contains(area, point));
    const owners = this.covers.filter(({ pid }) => pid === popup.pid);
    return owners.find(({ isFocused }) => isFocused) ?? owners[0];
  }

  shows(point: Point, window: WindowInfo): boolean {
    const popup = this.popupAt(point);
    return popup ? popup.pid === window.pid : this.windowAt(point)?.id === window.id;
  }
}
