import { quote } from '../../base/errors.ts';
import { contains, intersection, type Point } from '../../base/geometry.ts';
import type { Desktop } from '../desktop.ts';
import type { Popup, WindowInfo } from '../engine.ts';
import { clientWindows } from './focus.ts';

/** What lies over what, at one moment. */
export class Stack {
  /** Topmost first. */
  readonly windows: readonly WindowInfo[];
  /** The client's. */
  readonly own: readonly WindowInfo[];
  readonly popups: readonly Popup[];

  constructor(windows: readonly WindowInfo[], own: readonly WindowInfo[], popups: readonly Popup[]) {
    this.windows = windows;
    this.own = own;
    this.popups = popups;
  }

  static async of(desktop: Desktop): Promise<Stack> {
    const engine = await desktop.engine();
    const [windows = [], popups = []] = await Promise.all([engine.windows?.list(), engine.windows?.popups()]);
    return new Stack(windows, clientWindows(engine, windows), popups);
  }

  /** The focused window, unless that is the client's own or the shell: then the topmost other. */
  get front(): WindowInfo | undefined {
    const others = this.windows.filter((window) => window.isVisible && !window.isShell && !this.own.includes(window));
    return others.find(({ isFocused }) => isFocused) ?? others[0];
  }

  withId(id: number | undefined): WindowInfo | undefined {
    return this.windows.find((window) => window.id === id);
  }

  /** Says which window lies over this one, if any. */
  coverNote(window: WindowInfo): string | undefined {
    const above = this.windows.slice(
      0,
      Math.max(
        0,
        this.windows.findIndex(({ id }) => id === window.id),
      ),
    );
    const cover = above.find(
      ({ isVisible, isShell, area }) => isVisible && !isShell && intersection(area, window.area),
    );
    return (
      cover &&
      `${quote(cover.title)} ${cover.isUnplaced ? 'may cover' : 'covers'} part of it; da_window_focus raises it.`
    );
  }

  popupAt(point: Point): Popup | undefined {
    return this.popups.find(({ area }) => contains(area, point));
  }

  /** A menu counts as part of its program's topmost window. */
  windowAt(point: Point): WindowInfo | undefined {
    const popup = this.popupAt(point);
    return this.windows.find(
      ({ isVisible, pid, area }) => isVisible && (popup ? popup.pid === pid : contains(area, point)),
    );
  }

  shows(point: Point, window: WindowInfo): boolean {
    const popup = this.popupAt(point);
    return popup ? popup.pid === window.pid : this.windowAt(point)?.id === window.id;
  }
}
