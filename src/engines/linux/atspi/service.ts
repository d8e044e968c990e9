import { readFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { within } from '../../../base/async.ts';
import { DaError, messageOf, quote } from '../../../base/errors.ts';
import type { Point } from '../../../base/geometry.ts';
import type { Control, ControlAction, DocumentTree, Tree, UnopenedControl } from '../../../desktop/accessibility.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { waitUntil } from '../../../desktop/waiting.ts';
import type { AccessibilityService } from '../../accessibility-on-demand.ts';
import type { Accessible } from './accessible.ts';
import { perform, setValue } from './acting.ts';
import { objectWithId } from './node.ts';
import { optionsOf } from './options.ts';
import { pathTo } from './paths.ts';
import { inspectControl, isControlCovered, readDocument, readTree, rereadTree, searchTree } from './reading.ts';
import { type Program, Registry } from './registry.ts';
import { scrollIntoView } from './scrolling.ts';
import { JOINING_MS } from './switch.ts';
import { ownerOf } from './text.ts';
import { findToplevel, isUnchanged, refreshed, type Toplevel } from './toplevels.ts';
import { unopenedControls } from './unopened.ts';

const START_LIMIT_MS = 5000;
const FIRST_LIST_LIMIT_MS = 2000;
const PING_LIMIT_MS = 700;
const ANSWER_LIMIT_MS = 2000;
const SCROLL_LIMIT_MS = 8000;
/** A window that has answered this recently, and is described just as it was then, is not asked again. */
const SAME_STEP_MS = 10;
const MAX_KNOWN_WINDOWS = 64;

const notAnswering = ({ title }: WindowInfo): DaError =>
  new DaError('TIMEOUT', `${quote(title)} does not answer`, 'Wait until it responds, then check what was done.');

/** Accessibility on Linux, through the programs on the AT-SPI bus. */
export class AtSpi implements AccessibilityService {
  readonly registry: Registry;
  /** By window id. */
  readonly #toplevels = new LRUCache<number, Toplevel>({ max: MAX_KNOWN_WINDOWS });
  #lastFound: { readonly window: WindowInfo; readonly toplevel: Toplevel; readonly time: number } | undefined;
  #hasListed = false;

  constructor(environment: NodeJS.ProcessEnv) {
    this.registry = new Registry(environment);
  }

  async describe(): Promise<string> {
    try {
      const programs = await within(START_LIMIT_MS, this.registry.all());
      if (!programs) throw new Error('it hangs');
      return `AT-SPI lists ${programs.length} programs`;
    } catch (error) {
      throw new DaError(
        'UNSUPPORTED',
        `AT-SPI does not answer (${messageOf(error)})`,
        'Install at-spi2-core, and log in again.',
      );
    }
  }

  async read(window: WindowInfo, isWanted?: (name: string) => boolean): Promise<Tree> {
    const known = this.#toplevels.get(window.id);
    const again = isWanted && known && isUnchanged(known, window) && (await rereadTree(known, isWanted));
    if (again) {
      this.#lastFound = { window, toplevel: known, time: performance.now() };
      return again;
    }
    const toplevel = await this.#find(window);
    if (toplevel === 'silent') return { controls: [], gap: toplevel };
    // A menu does not say which window it belongs to, but only the focused one can have one open.
    return toplevel ? readTree(toplevel, window.isFocused) : { controls: [] };
  }

  async search(window: WindowInfo, isWanted: (name: string) => boolean, text: string): Promise<Control[]> {
    const toplevel = await this.#find(window);
    return toplevel && toplevel !== 'silent' ? searchTree(toplevel, window.isFocused, isWanted, text) : [];
  }

  async readAll(window: WindowInfo, id: string | undefined, signal: AbortSignal): Promise<DocumentTree | undefined> {
    const toplevel = await this.#find(window);
    return toplevel === 'silent' ? { parts: [], gap: toplevel } : toplevel && readDocument(toplevel, id, signal);
  }

  async unopened(window: WindowInfo, behind: UnopenedControl['behind']): Promise<UnopenedControl[]> {
    const toplevel = await this.#find(window);
    return toplevel && toplevel !== 'silent' ? unopenedControls(toplevel, behind) : [];
  }

  options(window: WindowInfo, id: string): Promise<string[] | undefined> {
    return this.#with(window, async ({ program }) => {
      const select = await objectWithId(program, ownerOf(id));
      const options = select ? await optionsOf(select) : [];
      return options.length > 0 ? options.map(({ name }) => name) : undefined;
    });
  }

  inspect(window: WindowInfo, id: string): Promise<Control | undefined> {
    return this.#with(window, (toplevel) => inspectControl(toplevel, id));
  }

  async isCovered(window: WindowInfo, id: string, point: Point, isChanging = false): Promise<boolean> {
    return (await this.#with(window, (toplevel) => isControlCovered(toplevel, id, point, isChanging))) ?? false;
  }

  async perform(window: WindowInfo, id: string, action: ControlAction): Promise<boolean> {
    if (action !== 'scrollIntoView') return this.#act(window, id, (object) => perform(object, action));
    const scroll = async (toplevel: Toplevel): Promise<boolean> => {
      const target = (await pathTo(toplevel, id)).at(-1);
      return target !== undefined && scrollIntoView(target);
    };
    return (await this.#with(window, scroll, SCROLL_LIMIT_MS)) ?? false;
  }

  setValue(window: WindowInfo, id: string, value: string): Promise<boolean> {
    return this.#act(window, id, (object) => setValue(object, value));
  }

  close(): Promise<void> {
    this.#toplevels.clear();
    return this.registry.close();
  }

  async #act(window: WindowInfo, id: string, act: (object: Accessible) => Promise<boolean>): Promise<boolean> {
    // A run of text is no object, and the one around it may do something else.
    if (ownerOf(id) !== id) return false;
    const done = await this.#with(window, async ({ program }) => {
      const object = await objectWithId(program, id);
      return object && program.onOwnLine(object, act);
    });
    return done ?? false;
  }

  async #with<T>(
    window: WindowInfo,
    use: (toplevel: Toplevel) => Promise<T>,
    limitMs = ANSWER_LIMIT_MS,
  ): Promise<T | undefined> {
    const toplevel = await this.#find(window);
    if (!toplevel) return undefined;
    const answer = toplevel !== 'silent' && (await within(limitMs, Promise.all([use(toplevel)])));
    if (!answer) throw notAnswering(window);
    return answer[0];
  }

  /** A window that is known costs one round trip, which also shows that its program responds. */
  async #find(window: WindowInfo): Promise<Toplevel | 'silent' | undefined> {
    if (window.isUnplaced) return undefined;
    const known = this.#toplevels.get(window.id);
    if (
      known &&
      this.#lastFound &&
      isDeepStrictEqual(this.#lastFound.window, window) &&
      performance.now() - this.#lastFound.time < SAME_STEP_MS
    )
      return this.#lastFound.toplevel;
    if (known && isUnchanged(known, window)) {
      const refreshing = refreshed(known);
      if (!(await known.program.answers(PING_LIMIT_MS))) return 'silent';
      const now = await within(PING_LIMIT_MS, refreshing);
      this.#lastFound = now && { window, toplevel: now, time: performance.now() };
      if (now) return now;
    }
    this.#toplevels.delete(window.id);
    const programs = await this.#programsOf(window);
    if (programs.length === 0) return undefined;
    const answers = await Promise.all(programs.map((program) => program.answers(PING_LIMIT_MS)));
    const responding = programs.filter((_, index) => answers[index]);
    const found =
      responding.length > 0 && (await within(PING_LIMIT_MS, Promise.all([findToplevel(responding, window)])));
    if (!found) return 'silent';
    if (found[0]) this.#toplevels.set(window.id, found[0]);
    return found[0];
  }

  async #programsOf({ pid }: WindowInfo): Promise<Program[]> {
    // A desktop without the bus simply has no trees; `describe` says why.
    const list = async (): Promise<Program[] | undefined> => {
      // The first call may have to start the bus.
      const limitMs = this.#hasListed ? PING_LIMIT_MS : FIRST_LIST_LIMIT_MS;
      this.#hasListed = true;
      const programs = await within(
        limitMs,
        this.registry.programsOf(pid).catch(() => []),
      );
      return programs?.length ? programs : undefined;
    };
    const programs = await list();
    if (programs || !this.registry.isJustEnabled || !(await usesQt(pid))) return programs ?? [];
    return (
      (await waitUntil({ timeoutMs: JOINING_MS, intervalMs: 20, signal: new AbortController().signal }, list)) ?? []
    );
  }
}

async function usesQt(pid: number | undefined): Promise<boolean> {
  return /libQt\dGui/.test(await readFile(`/proc/${pid}/maps`, 'utf8').catch(() => ''));
}
