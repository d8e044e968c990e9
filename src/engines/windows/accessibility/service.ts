// Accessibility on Windows: finds a window's roots, and runs each request under the watchdog.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { DaError } from '../../../base/errors.ts';
import type { Point } from '../../../base/geometry.ts';
import {
  type Control,
  type ControlAction,
  type DocumentTree,
  MAX_DOCUMENT_MS,
  type Tree,
} from '../../../desktop/accessibility.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import type { AccessibilityService } from '../../accessibility-on-demand.ts';
import { branchAt, inspectBranch } from '../../tree/branch.ts';
import type { Branch } from '../../tree/source.ts';
import { type Purpose, Walk } from '../../tree/walk.ts';
import type { Access } from '../access.ts';
import { ComScope } from '../com/scope.ts';
import { Watchdog } from '../com/watchdog.ts';
import { Win } from '../constants.ts';
import { pidOf } from '../processes.ts';
import { openPopups, type Surface } from '../surfaces.ts';
import type { Win32 } from '../win32.ts';
import { connectAutomation } from './automation.ts';
import { MSAA } from './msaa.ts';
import type { Element, Source } from './source.ts';
import { setStandardValue, standardOptions } from './standard-controls.ts';
import { type ElementNode, ElementTree, idOf, keyOf } from './tree-source.ts';
import { pageHostsOf, requestPageTree } from './web-content.ts';

/** A little more than the walker's own budgets, which end a walk only between two calls. */
const TIMEOUTS_MS: Record<Purpose, number> = { view: 5000, search: 9000, document: MAX_DOCUMENT_MS + 1000 };
/** How long the first read of a web page waits for its tree. */
const PAGE_TREE_MS = 1500;
const PAGE_POLL_MS = 100;
const MAX_KNOWN_HOSTS = 256;

interface Found {
  /** The window or popup that holds it. */
  readonly root: number;
  /** From the root's element down to its own. */
  readonly path: readonly Element[];
  readonly element: Element;
  readonly tree: ElementTree;
  readonly branch: Branch<ElementNode>;
}

interface Walked {
  readonly walk: Walk<ElementNode>;
  /** Some of the tree failed or never came, which the walker cannot know. */
  readonly isLacking: boolean;
}

function noAnswer({ app }: WindowInfo): never {
  throw new DaError('TIMEOUT', `${app || 'the program'} does not answer`, 'Wait for it, and try again.');
}

/** Whether there is more below an element than an empty document. */
async function hasContent(element: Element | undefined, depth = 2): Promise<boolean> {
  if (!element || depth === 0) return element !== undefined;
  for await (const child of element.children())
    if (child.role !== 'group' || (await hasContent(child, depth - 1))) return true;
  return false;
}

export class Service implements AccessibilityService {
  readonly #api: Win32;
  readonly #access: Access;
  readonly #source: Source;
  readonly #watchdog: Watchdog;
  /** Holds the source's own objects. */
  readonly #shared: ComScope;
  /** The page hosts that have been asked for their trees. */
  readonly #askedHosts = new LRUCache<number, true>({ max: MAX_KNOWN_HOSTS });

  static async start(api: Win32, access: Access): Promise<Service> {
    // This puts the pool's threads into one apartment, so that any of them can call any object.
    api.CoIncrementMTAUsage(Buffer.alloc(8));
    const shared = new ComScope(api);
    return new Service(shared, access, (await connectAutomation(shared)) ?? MSAA);
  }

  private constructor(shared: ComScope, access: Access, source: Source) {
    this.#api = shared.api;
    this.#access = access;
    this.#source = source;
    this.#watchdog = new Watchdog(shared.api);
    this.#shared = shared;
  }

  close(): Promise<void> {
    return this.#watchdog.close(this.#shared);
  }

  describe(): Promise<string> {
    return this.#source.describe(this.#shared);
  }

  async read(window: WindowInfo): Promise<Tree> {
    const { walk, isLacking } = await this.#walk(window, 'view');
    const tree = walk.tree();
    // The popups were walked first, so that no budget cuts them.
    const controls = tree.controls.toSorted((a, b) => Number(a.isInPopup ?? 0) - Number(b.isInPopup ?? 0));
    return { ...tree, controls, ...(isLacking && { gap: 'silent' }) };
  }

  async search(window: WindowInfo, isWanted: (name: string) => boolean): Promise<Control[]> {
    return (await this.#walk(window, 'search')).walk.matches(isWanted);
  }

  async readAll(window: WindowInfo, id: string | undefined, signal: AbortSignal): Promise<DocumentTree | undefined> {
    const walkPart = async (_: ComScope, { tree, branch }: Found): Promise<Walked> => {
      const walk = new Walk(tree, 'document', { signal });
      await walk.addBranch(branch);
      return { walk, isLacking: false };
    };
    const walked = await (id === undefined
      ? this.#walk(window, 'document', signal)
      : this.#with(window, id, walkPart, { timeoutMs: TIMEOUTS_MS.document }));
    if (!walked) return undefined;
    const { walk, isLacking } = walked;
    return { ...walk.document(), ...(isLacking && { gap: 'silent' }) };
  }

  options(window: WindowInfo, id: string): Promise<readonly string[] | undefined> {
    return this.#with(window, id, (com, { element }) => standardOptions(com, element.window));
  }

  inspect(window: WindowInfo, id: string): Promise<Control | undefined> {
    return this.#with(window, id, (_, { tree, branch }) => inspectBranch(tree, branch));
  }

  async isCovered(window: WindowInfo, id: string, point: Point): Promise<boolean> {
    const isCovered = await this.#with(window, id, async (com, { root, path, element }) => {
      const hits = await this.#source.keysAt(com, root, point);
      // Where a control lets the pointer through, or its program cannot tell, the answer is one of its containers.
      return hits.length > 0 && !hits.includes(element.key) && !path.some(({ key }) => key === hits.at(-1));
    });
    return isCovered ?? false;
  }

  async perform(window: WindowInfo, id: string, action: ControlAction): Promise<boolean> {
    // A press that opens a dialog may block a pool thread, so while one is blocked, presses are left to real clicks.
    if (action === 'press' && this.#watchdog.hasAbandonedCalls) return false;
    return this.#act(
      window,
      id,
      async (_, element) =>
        (action === 'scrollIntoView' || !element.states.includes('disabled')) && element.perform(action),
    );
  }

  setValue(window: WindowInfo, id: string, value: string): Promise<boolean> {
    return this.#act(window, id, async (com, element) => {
      if (value.includes('\0') || element.states.some((state) => state === 'disabled' || state === 'readonly'))
        return false;
      const isField = element.role === 'input' || element.role === 'password';
      if (isField && !element.states.includes('focused')) await element.perform('focus');
      return (await setStandardValue(com, element.window, value)) ?? element.setValue(value);
    });
  }

  /** A window's open menus, and the way to walk them and it. */
  #prepare({ id, pid, isFocused }: WindowInfo): { popups: Surface[]; tree: ElementTree } {
    this.#access.checkDesktop();
    const api = this.#api;
    const popups = openPopups(api).filter(
      (popup) =>
        Number(api.GetAncestor(popup.id, Win.GA_ROOTOWNER)) === id || (isFocused && pidOf(api, popup.id) === pid),
    );
    const areas = popups.map(({ area }) => area);
    return { popups, tree: new ElementTree(api, areas) };
  }

  async #walk(window: WindowInfo, purpose: Purpose, signal?: AbortSignal): Promise<Walked> {
    const { popups, tree } = this.#prepare(window);
    const walk = new Walk(tree, purpose, { signal });
    const job = async (com: ComScope): Promise<boolean> => {
      const add = async (id: number, isPopup = false): Promise<void> => {
        const root = await this.#source.root(com, id);
        if (root) await walk.add(tree.nodeOf(root), isPopup);
      };
      const hosts = pageHostsOf(this.#api, window.id);
      let hasBarePage = false;
      for (const host of hosts) if (!(await this.#waitForPage(com, host))) hasBarePage = true;
      for (const popup of purpose === 'document' ? [] : popups) await add(popup.id, true);
      await add(window.id);
      // A browser's own tree may leave its pages out.
      for (const host of hosts) if (!walk.branches().some(({ node }) => node.element.window === host)) await add(host);
      return hasBarePage || com.hasLostElements;
    };
    return { walk, isLacking: await this.#watchdog.run(window.id, job, () => true, TIMEOUTS_MS[purpose]) };
  }

  /** Whether a page has a tree. Only the first read waits, as a page may also be empty. */
  async #waitForPage(com: ComScope, host: number): Promise<boolean> {
    const hasTree = async (): Promise<boolean> => hasContent(await this.#source.root(com, host));
    if (await hasTree()) return true;
    const end = performance.now() + (this.#askedHosts.has(host) ? 0 : PAGE_TREE_MS);
    this.#askedHosts.set(host, true);
    await requestPageTree(com, host);
    while (performance.now() < end) {
      await sleep(PAGE_POLL_MS);
      if (await hasTree()) return true;
    }
    return false;
  }

  async #act(
    window: WindowInfo,
    id: string,
    act: (com: ComScope, element: Element) => Promise<boolean>,
  ): Promise<boolean> {
    this.#access.checkInput(window.id);
    return (await this.#with(window, id, (com, { element }) => act(com, element), { ifSent: true })) ?? false;
  }

  /** Undefined if the control is gone. `ifSent` is the result of an action whose call has not returned. */
  async #with<T>(
    window: WindowInfo,
    id: string,
    use: (com: ComScope, found: Found) => Promise<T>,
    { ifSent, timeoutMs = TIMEOUTS_MS.view }: { ifSent?: T; timeoutMs?: number } = {},
  ): Promise<T | undefined> {
    const { popups, tree } = this.#prepare(window);
    const job = async (com: ComScope): Promise<T | undefined> => {
      for (const root of [...popups.map((popup) => popup.id), window.id]) {
        const path = await this.#source.pathTo(com, root, keyOf(id), pageHostsOf(this.#api, root));
        const element = path.at(-1);
        if (!element || idOf(element) !== id) continue;
        const nodes = path.map((each) => tree.nodeOf(each));
        return use(com, { root, path, element, tree, branch: branchAt(nodes, root !== window.id) });
      }
      return undefined;
    };
    return this.#watchdog.run(window.id, job, (hasActed) => (hasActed ? ifSent : noAnswer(window)), timeoutMs);
  }
}
