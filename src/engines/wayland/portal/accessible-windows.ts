import { within } from '../../../base/async.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { stateSetOf } from '../../linux/atspi/node.ts';
import type { Program } from '../../linux/atspi/registry.ts';
import { has, roleSet } from '../../linux/atspi/vocabulary.ts';
import type { Compositor } from '../compositor.ts';

const ANSWER_LIMIT_MS = 700;
const NOT_WINDOWS = roleSet('window', 'menu', 'popupMenu', 'toolTip');

export type UnplacedWindow = Omit<WindowInfo, 'area'>;

/** The windows that programs tell of through AT-SPI. They do not know their own place. */
export class AccessibleWindows {
  readonly #compositor: Compositor;
  readonly #known = new WeakMap<Program, Map<string, UnplacedWindow>>();
  #lastId = 0;

  constructor(compositor: Compositor) {
    this.#compositor = compositor;
  }

  async list(): Promise<UnplacedWindow[]> {
    const { accessibility, wayland } = this.#compositor;
    const entries = await (await accessibility.service()).registry.all().catch(() => []);
    const lists = await Promise.all(
      entries
        .filter(({ pid }) => pid !== wayland.compositorPid)
        .map(async ({ program, pid }) => {
          const isAwake = await program.answers(ANSWER_LIMIT_MS);
          const isFresh = isAwake && (await within(ANSWER_LIMIT_MS, this.#refresh(program, pid)));
          return { isFresh, windows: [...(this.#known.get(program)?.values() ?? [])] };
        }),
    );
    // A busy program keeps the windows that it had, and the focus unless another has that now.
    const isFocusKnown = lists.some(({ isFresh, windows }) => isFresh && windows.some(({ isFocused }) => isFocused));
    return lists.flatMap(({ isFresh, windows }) =>
      isFresh || !isFocusKnown ? windows : windows.map((window) => ({ ...window, isFocused: false })),
    );
  }

  async #refresh(program: Program, pid: number | undefined): Promise<true> {
    const [app, children] = await Promise.all([program.root.name(), program.root.children()]);
    const answers = await Promise.all(
      children.map((child) =>
        Promise.all([child.key, child.name(), stateSetOf(child), child.ask<number>('Accessible.GetRole')]),
      ),
    );
    const windows = new Map<string, UnplacedWindow>();
    for (const [key, title, states, role] of answers) {
      if (role === undefined || NOT_WINDOWS.has(role) || !has(states, 'showing')) continue;
      windows.set(key, {
        id: this.#known.get(program)?.get(key)?.id ?? ++this.#lastId,
        pid,
        app,
        title,
        isUnplaced: true,
        isVisible: true,
        isFocused: has(states, 'active'),
        isShell: false,
      });
    }
    this.#known.set(program, windows);
    return true;
  }
}
