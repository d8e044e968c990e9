// UI Automation. A program builds its answer on the thread that draws it, so a tree is asked for level by level and
// never whole. Each element comes with a cache of its properties, and reading that waits for nobody.
import type { Point } from '../../../base/geometry.ts';
import { Ole } from '../com/constants.ts';
import { type ComScope, guid, type Ref } from '../com/scope.ts';
import { takeValue } from '../com/variants.ts';
import { ANSWER_TIMEOUT_MS } from '../messages.ts';
import { packedPoint, STRUCTS } from '../structs.ts';
import { Actions, type Node } from './automation-actions.ts';
import { CACHED, factsOf, type Properties } from './automation-facts.ts';
import { Acc } from './constants.ts';
import type { Element, Facts, Source } from './source.ts';
import { isChromiumWindow } from './web-content.ts';

type Automation = Ref<'IUIAutomation2'>;
type Condition = Ref<'IUIAutomationCondition'>;
type Request = Ref<'IUIAutomationCacheRequest'>;
/** A property and the value that it must have. */
type Test = readonly [number, boolean | string | readonly number[]];

interface Parts {
  readonly automation: Automation;
  readonly walker: Ref<'IUIAutomationTreeWalker'>;
  readonly oneElement: Request;
  /** An element and its children. */
  readonly oneLevel: Request;
}

const SUBTREE = Acc.TreeScope_Element | Acc.TreeScope_Children | Acc.TreeScope_Descendants;
/** After this, UI Automation itself gives up on a program's answer and frees the thread. */
const TRANSACTION_MS = 4000;

/** A program's parents could lead in a circle. */
const MAX_DEPTH = 200;
/** The parts of these only repeat their names, so asking for them is not worth a call. */
const LEAF_ROLES: readonly Facts['role'][] = ['button', 'toggle', 'checkbox', 'radio', 'icon', 'progress'];

/** Asks for an element of the tree. One that has gone meanwhile is no loss, but any other failure leaves a hole. */
function fetchNode(com: ComScope, request: (out: Buffer) => Promise<number>): Promise<Node | undefined> {
  return com.object('IUIAutomationElement', async (out) => {
    const status = await request(out);
    if (status < 0 && status !== Ole.UIA_E_ELEMENTNOTAVAILABLE) com.hasLostElements = true;
    return status;
  });
}

async function conditionOf(
  com: ComScope,
  automation: Automation,
  [property, value]: Test,
  also?: Condition,
): Promise<Condition | undefined> {
  const own = await com.object('IUIAutomationCondition', (out) =>
    com.call(automation, 'CreatePropertyCondition', property, com.variant(value), out),
  );
  if (!own || !also) return own;
  return com.object('IUIAutomationCondition', (out) =>
    com.call(automation, 'CreateAndCondition', also.address, own.address, out),
  );
}

async function requestFor(
  com: ComScope,
  automation: Automation,
  scope: number,
  filter: Condition | undefined,
): Promise<Request | undefined> {
  const request = await com.object('IUIAutomationCacheRequest', (out) =>
    com.call(automation, 'CreateCacheRequest', out),
  );
  if (!request || !filter) return undefined;
  // An older Windows refuses the properties that it does not know, which then read as absent.
  for (const property of Object.values(CACHED)) await com.call(request, 'AddProperty', property);
  const statuses = [
    await com.call(request, 'put_TreeScope', scope),
    await com.call(request, 'put_TreeFilter', filter.address),
  ];
  return statuses.every((status) => status === Ole.S_OK) ? request : undefined;
}

function cachedProperties(com: ComScope, node: Node): Properties {
  const out = Buffer.alloc(STRUCTS.VARIANT.size);
  const withoutDefault = 1;
  const entries = Object.entries(CACHED).map(([name, property]) => {
    const status = com.callSync(node, 'GetCachedPropertyValueEx', property, withoutDefault, out.fill(0));
    return [name, status < 0 ? undefined : takeValue(com.api, out)];
  });
  return Object.fromEntries(entries);
}

class AutomationSource implements Source {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async describe(): Promise<string> {
    return 'UI Automation answers';
  }

  async root(com: ComScope, window: number): Promise<Element | undefined> {
    const node = await this.#nodeOf(com, window);
    return node && this.#element(com, node, false);
  }

  async pathTo(com: ComScope, window: number, key: string, hosts: readonly number[]): Promise<Element[]> {
    const test: Test = [Acc.UIA_RuntimeIdPropertyId, key.split('.').map(Number)];
    for (const start of [...hosts, window]) {
      const root = await this.#nodeOf(com, start);
      const found = root && (await this.#find(com, root, test));
      if (found) return this.#pathFrom(com, window, found);
    }
    return [];
  }

  async keysAt(com: ComScope, window: number, point: Point): Promise<string[]> {
    const { automation, oneElement } = this.#parts;
    const hit = await com.object('IUIAutomationElement', (out) =>
      com.call(automation, 'ElementFromPointBuildCache', packedPoint(point), oneElement.address, out),
    );
    const path = await this.#pathFrom(com, window, hit);
    return path[0]?.window === window ? path.map(({ key }) => key) : [];
  }

  #nodeOf(com: ComScope, window: number): Promise<Node | undefined> {
    const { automation, oneElement } = this.#parts;
    return fetchNode(com, (out) =>
      com.call(automation, 'ElementFromHandleBuildCache', window, oneElement.address, out),
    );
  }

  async #find(com: ComScope, within: Node, test: Test, also?: Condition): Promise<Node | undefined> {
    const { automation, oneElement } = this.#parts;
    const condition = await conditionOf(com, automation, test, also);
    return (
      condition &&
      com.object('IUIAutomationElement', (out) =>
        com.call(within, 'FindFirstBuildCache', SUBTREE, condition.address, oneElement.address, out),
      )
    );
  }

  /** From the window, or from the desktop if the node is elsewhere. */
  async #pathFrom(com: ComScope, window: number, last: Node | undefined): Promise<Element[]> {
    const { walker, oneElement } = this.#parts;
    const path: Element[] = [];
    for (let node = last; node && path.length <= MAX_DEPTH; ) {
      path.unshift(this.#element(com, node, false));
      if (path[0].window === window) break;
      const { address } = node;
      node = await com.object('IUIAutomationElement', (out) =>
        com.call(walker, 'GetParentElementBuildCache', address, oneElement.address, out),
      );
    }
    return path;
  }

  /** All of a node's children in one call to their program. */
  async *#childrenAtOnce(com: ComScope, parent: Node): AsyncIterable<Node> {
    const node = await fetchNode(com, (out) =>
      com.call(parent, 'BuildUpdatedCache', this.#parts.oneLevel.address, out),
    );
    const all =
      node && (await com.object('IUIAutomationElementArray', (out) => com.callSync(node, 'GetCachedChildren', out)));
    const count = all ? await com.integer((out) => com.callSync(all, 'get_Length', out)) : 0;
    for (let index = 0; all && index < count; index++) {
      const child = await com.object('IUIAutomationElement', (out) => com.callSync(all, 'GetElement', index, out));
      if (child) yield child;
    }
  }

  /** A node's children with a call for each, so that the caller can stop at any one. */
  async *#childrenOneByOne(com: ComScope, parent: Node): AsyncIterable<Node> {
    const { walker, oneElement } = this.#parts;
    const step = (
      method: `Get${'FirstChild' | 'NextSibling'}ElementBuildCache`,
      from: Node,
    ): Promise<Node | undefined> =>
      fetchNode(com, (out) => com.call(walker, method, from.address, oneElement.address, out));
    let child = await step('GetFirstChildElementBuildCache', parent);
    for (; child; child = await step('GetNextSiblingElementBuildCache', child)) yield child;
  }

  async *#children(com: ComScope, node: Node, facts: Facts, isInChromium: boolean): AsyncIterable<Element> {
    if (LEAF_ROLES.includes(facts.role) && facts.name !== '' && !facts.states.includes('collapsed')) return;
    // Chromium can leave children out of a cache. What scrolls can have so many that one request freezes its program.
    const isStepwise = isInChromium || isChromiumWindow(com.api, facts.window);
    const nodes = isStepwise || facts.scrolls ? this.#childrenOneByOne(com, node) : this.#childrenAtOnce(com, node);
    for await (const child of nodes) yield this.#element(com, child, isStepwise);
  }

  async #option(com: ComScope, list: Node, name: string): Promise<Node | undefined> {
    const isOption = await conditionOf(com, this.#parts.automation, [
      Acc.UIA_IsSelectionItemPatternAvailablePropertyId,
      true,
    ]);
    return isOption && this.#find(com, list, [Acc.UIA_NamePropertyId, name], isOption);
  }

  #element(com: ComScope, node: Node, isInChromium: boolean): Element {
    const properties = cachedProperties(com, node);
    const facts = factsOf(com.api, properties);
    const actions = new Actions(com, node, facts);
    // Most cells have no value, which shows in the cache.
    const lacksValue = facts.role === 'cell' && properties.isReadOnly === undefined;
    return {
      ...facts,
      children: () => this.#children(com, node, facts, isInChromium),
      value: async () => (lacksValue ? undefined : actions.value()),
      perform: (action) => actions.perform(action),
      setValue: (value) => actions.setValue(value, () => this.#option(com, node, value)),
    };
  }
}

/** Undefined where it is missing or incomplete, as under Wine. It lasts as long as the scope. */
export async function connectAutomation(com: ComScope): Promise<Source | undefined> {
  const automation = await com.object('IUIAutomation2', (out) =>
    com.api.pooled.CoCreateInstance(
      guid('CLSID_CUIAutomation8'),
      0,
      Ole.CLSCTX_INPROC_SERVER,
      guid('IID_IUIAutomation2'),
      out,
    ),
  );
  if (!automation) return undefined;
  await com.call(automation, 'put_ConnectionTimeout', ANSWER_TIMEOUT_MS);
  await com.call(automation, 'put_TransactionTimeout', TRANSACTION_MS);
  const walker = await com.object('IUIAutomationTreeWalker', (out) =>
    com.call(automation, 'get_ControlViewWalker', out),
  );
  const isControl = await com.object('IUIAutomationCondition', (out) =>
    com.call(automation, 'get_ControlViewCondition', out),
  );
  const oneElement = await requestFor(com, automation, Acc.TreeScope_Element, isControl);
  const oneLevel = await requestFor(com, automation, Acc.TreeScope_Element | Acc.TreeScope_Children, isControl);
  return walker && oneElement && oneLevel && new AutomationSource({ automation, walker, oneElement, oneLevel });
}
