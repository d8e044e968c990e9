import { union } from '../../../base/geometry.ts';
import type { Popup, StopWatching, WindowChange, WindowInfo, Windows } from '../../../desktop/engine.ts';
import { Arrangement } from '../arrangement.ts';
import type { Remote } from '../client/connection.ts';
import type { Compositor } from '../compositor.ts';

const STATES = { maximized: 0, minimized: 1, activated: 2 };

interface Toplevel {
  readonly handle: Remote<'zwlr_foreign_toplevel_handle_v1'>;
  title: string;
  app: string;
  states: readonly number[];
}

/** The windows as a taskbar gets them: without place, process or order. */
export class Toplevels implements Windows {
  readonly #compositor: Compositor;
  readonly #open = new Map<number, Toplevel>();
  readonly #watchers = new Set<() => void>();
  /** The compositor reuses its own ids. */
  #lastId = 0;

  constructor(compositor: Compositor) {
    this.#compositor = compositor;
    compositor.wayland.bind('zwlr_foreign_toplevel_manager_v1', { toplevel: (handle) => this.#follow(handle) });
  }

  async list(): Promise<WindowInfo[]> {
    const { outputs } = new Arrangement(await this.#compositor.outputs.list());
    const windows = [...this.#open].reverse().map(([id, { title, app, states }]) => ({
      id,
      pid: undefined,
      app,
      title,
      area: union(outputs.map(({ area }) => area)),
      isUnplaced: true,
      isVisible: !states.includes(STATES.minimized),
      isFocused: states.includes(STATES.activated),
      isMaximized: states.includes(STATES.maximized),
      isShell: false,
    }));
    return windows.sort((a, b) => Number(b.isFocused) - Number(a.isFocused));
  }

  async popups(): Promise<Popup[]> {
    return [];
  }

  activate(id: number): Promise<void> {
    const handle = this.#open.get(id)?.handle;
    handle?.unset_minimized();
    handle?.activate(this.#compositor.seat.id);
    return this.#compositor.wayland.sync();
  }

  change(id: number, change: WindowChange): Promise<void> {
    const handle = this.#open.get(id)?.handle;
    if (change === 'close') handle?.close();
    else if (change === 'minimize') handle?.set_minimized();
    else handle?.unset_minimized();
    if (change === 'maximize') handle?.set_maximized();
    if (change === 'restore') handle?.unset_maximized();
    return this.#compositor.wayland.sync();
  }

  watch(onChange: () => void): StopWatching {
    this.#watchers.add(onChange);
    return () => this.#watchers.delete(onChange);
  }

  #follow(handleId: number): void {
    const id = ++this.#lastId;
    const changed = (): void => {
      for (const watcher of this.#watchers) watcher();
    };
    const handle = this.#compositor.wayland.create(
      'zwlr_foreign_toplevel_handle_v1',
      {
        title: (title) => Object.assign(toplevel, { title }),
        app_id: (app) => Object.assign(toplevel, { app }),
        state: (bytes) => Object.assign(toplevel, { states: [...new Uint32Array(Uint8Array.from(bytes).buffer)] }),
        done: changed,
        closed: () => {
          this.#open.delete(id);
          handle.destroy();
          changed();
        },
      },
      handleId,
    );
    const toplevel: Toplevel = { handle, title: '', app: '', states: [] };
    this.#open.set(id, toplevel);
  }
}
