// The backend's roots as windows on one screen, and looks and acts in that screen's pixels.
import { DaError, type ErrorCode, messageOf, quote, systemCodeOf } from '../../base/errors.ts';
import { contains, fromEdges, type Point, type Rect } from '../../base/geometry.ts';
import type { WindowInfo } from '../../desktop/engine.ts';
import type { PiAction, PiActTarget, PiBackend, PiLook, PiRect, PiRoot, PiTarget } from './backend.ts';

export interface Root extends WindowInfo {
  readonly target: PiTarget;
  readonly isPopup: boolean;
}

export interface Look {
  readonly raw: PiLook;
  readonly area: Rect;
  toScreen(rect: PiRect): Rect;
  toImage(point: Point): Point;
  act(target: PiActTarget, action: PiAction): Promise<void>;
}

function codeOf(error: unknown): ErrorCode {
  const text = `${systemCodeOf(error)} ${messageOf(error)}`;
  if (/stale|not.found/i.test(text)) return 'STALE';
  if (/permission|grant/i.test(text)) return 'PERMISSION_DENIED';
  return /time(d )?out/i.test(text) ? 'TIMEOUT' : 'UNSUPPORTED';
}

export async function fromBackend<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const cause = `the pi-computer-use backend failed: ${quote(messageOf(error), 400)}`;
    throw new DaError(codeOf(error), cause, 'Look at the screen before you try again.');
  }
}

/** A Linux root without an X window has its pid as its window id. */
const keyOf = ({ pid, windowId, rootRef }: PiTarget): string =>
  `${pid} ${windowId && windowId !== pid ? windowId : rootRef}`;

export class Bridge {
  readonly backend: PiBackend;
  /** Pixels in one point: that of the first windows seen, since coordinates must keep their meaning. */
  #scale: number | undefined;
  #ids = new Map<string, number>();
  #lastId = 0;

  constructor(backend: PiBackend) {
    this.backend = backend;
  }

  get scale(): number {
    return this.#scale ?? 1;
  }

  /** Topmost first. */
  async roots(): Promise<Root[]> {
    const [apps, listed, front] = await fromBackend(() =>
      // It fails when nothing is in front.
      Promise.all([
        this.backend.listApps(),
        this.backend.listRoots({}),
        this.backend.getFrontmost().catch((): PiTarget => ({})),
      ]),
    );
    if (listed.length > 0) this.#scale ??= Math.max(1, ...listed.map(({ scaleFactor }) => scaleFactor));
    const sorted = listed.toSorted((a, b) => a.zOrder - b.zOrder);
    // Each app has a focused window of its own.
    const ofFront = sorted.filter(({ pid }) => pid === front.pid);
    const focused =
      ofFront.find(({ rootRef }) => rootRef !== undefined && rootRef === front.rootRef) ??
      ofFront.find(({ windowId }) => windowId !== undefined && windowId === front.windowId) ??
      ofFront.find(({ isFocused }) => isFocused);
    this.#ids = new Map(sorted.map((root) => [keyOf(root), this.#ids.get(keyOf(root)) ?? ++this.#lastId]));
    return sorted.map((root: PiRoot) => ({
      id: Number(this.#ids.get(keyOf(root))),
      pid: root.pid,
      app: root.appName ?? apps.find(({ pid }) => pid === root.pid)?.appName ?? '',
      title: root.title,
      area: this.#pixels(root.framePoints),
      isVisible: root.isOnscreen && !root.isMinimized,
      isFocused: root === focused,
      isShell: false,
      isPopup: root.kind === 'menu' || root.kind === 'popover',
      target: { pid: root.pid, windowId: root.windowId, rootRef: root.rootRef },
    }));
  }

  async rootAt(point: Point): Promise<Root | undefined> {
    return (await this.roots()).find(({ isVisible, area }) => isVisible && contains(area, point));
  }

  /** The backend takes a point only in a look that has an image. */
  async look({ target }: Root, includeImage: boolean): Promise<Look> {
    const raw = await fromBackend(() => this.backend.observe({ target, readText: 'never', includeImage }));
    const frame = raw.window.framePoints;
    const area = this.#pixels(frame);
    const across = (raw.image?.width ?? frame.w) / frame.w;
    const down = (raw.image?.height ?? frame.h) / frame.h;
    return {
      raw,
      area,
      toScreen: ({ x, y, w, h }) =>
        this.#pixels({ x: frame.x + x / across, y: frame.y + y / down, w: w / across, h: h / down }),
      toImage: ({ x, y }) => ({ x: (x / this.scale - frame.x) * across, y: (y / this.scale - frame.y) * down }),
      act: async (at, action) => {
        const request = { ...action, lookId: raw.lookId, pid: target.pid, target: at, policy: 'foreground' } as const;
        const { outcome, error } = await fromBackend(() => this.backend.act(request));
        if (outcome !== 'didnt') return;
        const cause = `the backend's ${action.action} had no effect${error?.message ? `: ${quote(error.message, 300)}` : ''}`;
        throw new DaError('UNSUPPORTED', cause, 'Look at the screen, and try another way.');
      },
    };
  }

  #pixels({ x, y, w, h }: PiRect): Rect {
    const [left, top, right, bottom] = [x, y, x + w, y + h].map((edge) => Math.round(edge * this.scale));
    return fromEdges(left, top, right, bottom);
  }
}
