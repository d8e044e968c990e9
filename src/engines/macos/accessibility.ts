import { type Accessibility, LONGEST_VALUE } from '../../desktop/accessibility.ts';
import type { Access } from './access.ts';
import { ACTIONS, setValue } from './actions.ts';
import { Arrangement } from './arrangement.ts';
import { Element, unlessSilent } from './element.ts';
import type { Frameworks } from './frameworks.ts';
import type { KnownElements } from './known-elements.ts';
import { controlOf, type Node, nodeOf, type View, viewWithin } from './node.ts';
import { Pool } from './objects.ts';
import { programPath } from './processes.ts';
import { lineageOf, readTree } from './tree.ts';

export function macAccessibility(api: Frameworks, access: Access, known: KnownElements): Accessibility {
  async function asking<T>(work: (pool: Pool) => Promise<T>): Promise<T> {
    access.checkControl();
    return Pool.during(api, work);
  }

  /** Undefined once the element is gone. */
  const withElement = <T>(id: string, use: (element: Element) => Promise<T>): Promise<T | undefined> =>
    asking(async (pool) => {
      const element = known.find(pool, id);
      return element && isRunning(element.pid) ? use(element) : undefined;
    });

  /** The look beforehand keeps an action from lying in wait for a hung program. */
  const act = async (id: string, action: (node: Node) => Promise<boolean>): Promise<boolean> =>
    (await withElement(id, async (element) => {
      const node = await nodeOf(element);
      return node && action(node);
    })) ?? false;

  // A program that has ended gives the same error as one that hangs.
  const isRunning = (pid: number): boolean => programPath(api, pid) !== '';

  return {
    describe: () =>
      asking(async (pool) => {
        const app = (await unlessSilent(Element.system(pool).get('AXFocusedApplication')))?.element();
        const name = app && (await unlessSilent(app.get('AXTitle')))?.text();
        return name ? `${name} answers through the Accessibility API` : 'allowed, but no app in front answers';
      }),

    read: (window) =>
      asking(async (pool) => (window.pid ? readTree(Element.app(pool, window.pid), window, known) : { controls: [] })),

    inspect: (window, id) =>
      withElement(id, async (element) => {
        const [node, ...ancestors] = await lineageOf(element);
        if (!node) return undefined;
        const view = window.isVisible ? ancestors.reduceRight<View>((outer, next) => viewWithin(next, outer), {}) : {};
        return { id, ...(await controlOf(node, view, Arrangement.read(api), LONGEST_VALUE)) };
      }),

    isCovered: async (_, id, pixel) =>
      (await withElement(id, async (element) => {
        const hit = await Element.app(element.pool, element.pid).elementAt(Arrangement.read(api).toPoint(pixel));
        if (!hit || hit.is(element)) return false;
        const [own, other] = [await lineageOf(element), await lineageOf(hit)];
        const has = (lineage: Node[], wanted?: Element): boolean =>
          lineage.some((node) => wanted && node.element.is(wanted));
        return has(other, own.at(-1)?.element) && !has(other, element) && !has(own, hit);
      })) ?? false,

    perform: (_, id, action) => act(id, ACTIONS[action]),
    setValue: (_, id, value) => act(id, (node) => setValue(node, value)),
  };
}
