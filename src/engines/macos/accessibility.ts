import { setTimeout as sleep } from 'node:timers/promises';
import type { Accessibility, Tree } from '../../desktop/accessibility.ts';
import type { WindowInfo } from '../../desktop/engine.ts';
import { inspectBranch } from '../tree/branch.ts';
import { Walk } from '../tree/walk.ts';
import type { Access } from './access.ts';
import { ACTIONS, setValue } from './actions.ts';
import { Arrangement } from './arrangement.ts';
import { Element, unlessSilent } from './element.ts';
import type { Frameworks } from './frameworks.ts';
import type { KnownElements } from './known-elements.ts';
import { type Node, nodeOf } from './node.ts';
import { Pool } from './objects.ts';
import { isChromium, programPath } from './processes.ts';
import { lineageOf, MacTree } from './tree.ts';

/** Chromium builds a page's tree about two seconds after it is first asked. */
const PAGE_WAIT_MS = 3000;
const PAGE_POLL_MS = 200;

export function macAccessibility(api: Frameworks, access: Access, known: KnownElements): Accessibility {
  async function withPool<T>(work: (pool: Pool) => Promise<T>): Promise<T> {
    access.checkControl();
    return Pool.during(api, work);
  }

  /** Undefined once the element is gone. */
  const withElement = <T>(id: string, use: (element: Element) => Promise<T>): Promise<T | undefined> =>
    withPool(async (pool) => {
      const element = known.find(pool, id);
      return element && isRunning(element.pid) ? use(element) : undefined;
    });

  /** Reads the element first, so that no action is queued for a hung program, which would run it much later. */
  const act = async (id: string, action: (node: Node) => Promise<boolean>): Promise<boolean> =>
    (await withElement(id, async (element) => {
      const node = await nodeOf(element);
      return node && action(node);
    })) ?? false;

  // A program that has ended gives the same error as one that hangs.
  const isRunning = (pid: number): boolean => programPath(api, pid) !== '';

  const enabledBrowsers = new Set<number>();

  /** Browsers build their trees only for a caller that shows interest. Says whether a page is still to come. */
  async function enableBrowserTree(app: Element): Promise<boolean> {
    await app.get('AXRole');
    if (enabledBrowsers.has(app.pid)) return false;
    const isBrowser = isChromium(api, app.pid);
    // This is Electron's switch. The one for screen readers would also make windows move wrongly.
    if (isBrowser) await app.set('AXManualAccessibility', true);
    enabledBrowsers.add(app.pid);
    return isBrowser;
  }

  async function read(app: Element, window: WindowInfo): Promise<Tree> {
    const isPageDue = await unlessSilent(enableBrowserTree(app));
    if (isPageDue === undefined) return { controls: [], gap: 'silent' };
    const deadline = performance.now() + (isPageDue ? PAGE_WAIT_MS : 0);
    for (;;) {
      const source = new MacTree(api, known);
      const walk = new Walk(source, 'view');
      const hasWindow = await unlessSilent(source.addWindow(walk, app, window, window.isFocused));
      if (hasWindow === undefined) return { ...walk.tree(), gap: 'silent' };
      const hasPage = walk.branches().some(({ node, children }) => node.kind === 'page' && children.length > 0);
      if (hasPage || performance.now() > deadline) return walk.tree();
      await sleep(PAGE_POLL_MS);
    }
  }

  return {
    describe: () =>
      withPool(async (pool) => {
        const app = (await unlessSilent(Element.system(pool).get('AXFocusedApplication')))?.element();
        const name = app && (await unlessSilent(app.get('AXTitle')))?.text();
        return name ? `${name} answers through the Accessibility API` : 'allowed, but no app in front answers';
      }),

    read: (window) =>
      withPool(async (pool) => (window.pid ? read(Element.app(pool, window.pid), window) : { controls: [] })),

    search: (window, isWanted) =>
      withPool(async (pool) => {
        const source = new MacTree(api, known);
        const walk = new Walk(source, 'search');
        if (window.pid) await unlessSilent(source.addWindow(walk, Element.app(pool, window.pid), window, false));
        return walk.matches(isWanted);
      }),

    readAll: (window, id, signal) =>
      withPool(async (pool) => {
        const source = new MacTree(api, known);
        const walk = new Walk(source, 'document', { signal });
        const element = id === undefined ? undefined : known.find(pool, id);
        const branch = element && (await source.branchOf(element));
        if (branch) await walk.addBranch(branch);
        else if (id === undefined && window.pid)
          await source.addWindow(walk, Element.app(pool, window.pid), window, false);
        return walk.branches().length > 0 ? walk.document() : undefined;
      }),

    inspect: (window, id) =>
      withElement(id, async (element) => {
        const source = new MacTree(api, known);
        const branch = await source.branchOf(element);
        const control = branch && (await inspectBranch(source, branch));
        return control && !window.isVisible ? { ...control, shown: undefined } : control;
      }),

    isCovered: async (_, id, pixel) =>
      (await withElement(id, async (element) => {
        const hit = await Element.app(element.pool, element.pid).elementAt(Arrangement.read(api).toPoint(pixel));
        if (!hit || hit.is(element)) return false;
        const own = await lineageOf(element);
        const other = await lineageOf(hit);
        const has = (lineage: Node[], wanted?: Element): boolean =>
          lineage.some((node) => wanted && node.element.is(wanted));
        return has(other, own.at(-1)?.element) && !has(other, element) && !has(own, hit);
      })) ?? false,

    perform: (_, id, action) => act(id, ACTIONS[action]),
    setValue: (_, id, value) => act(id, (node) => setValue(node, value)),
  };
}
