// UI Automation. A cache request brings a whole tree in one call to its program, and reading the cache waits for nobody.
import type { Point } from '../../../base/geometry.ts';
import { Ole } from '../com/constants.ts';
import { type ComScope, guid, type Ref } from '../com/scope.ts';
import { takeValue } from '../com/variants.ts';
import { ANSWER_TIMEOUT_MS } from '../messages.ts';
import { packedPoint, STRUCTS } from '../structs.ts';
import { Actions, type Node } from './automation-actions.ts';
import { CACHED, factsOf, type Properties } from './automation-facts.ts';
import { Acc } from './constants.ts';
import { MAX_DEPTH } from './controls.ts';
import type { Element, Source } from './source.ts';

type Automation = Ref<'IUIAutomation2'>;
type Condition = Ref<'IUIAutomationCondition'>;
type Request = Ref<'IUIAutomationCacheRequest'>;
/** A property and the value that it must have. */
type Test = readonly [number, boolean | string | readonly number[]];

interface Parts {
  readonly automation: Automation;
  readonly walker: Ref<'IUIAutomationTreeWalker'>;
  readonly oneElement: Request;
  /** All controls that are on the screen. */
  readonly wholeTree: Request;
}

const SUBTREE = Acc.TreeScope_Element | Acc.TreeScope_Children | Acc.TreeScope_Descendants;
/** After this, UI Automation itself gives up on a program's answer and frees the thread. */
const TRANSACTION_MS = 4000;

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
    const node = await this.#nodeOf(com, window, this.#parts.wholeTree);
    return node && this.#element(com, node);
  }

  async pathTo(com: ComScope, window: number, key: string): Promise<Element[]> {
    const root = await this.#nodeOf(com, window, this.#parts.oneElement);
    const test: Test = [Acc.UIA_RuntimeIdPropertyId, key.split('.').map(Number)];
    return this.#pathFrom(com, window, root && (await this.#find(com, root, test)));
  }

  async keysAt(com: ComScope, window: number, point: Point): Promise<string[]> {
    const { automation, oneElement } = this.#parts;
    const hit = await com.object('IUIAutomationElement', (out) =>
      com.call(automation, 'ElementFromPointBuildCache', packedPoint(point), oneElement.address, out),
    );
    const path = await this.#pathFrom(com, window, hit);
    return path[0]?.window === window ? path.map(({ key }) => key) : [];
  }

  #nodeOf(com: ComScope, window: number, request: Request): Promise<Node | undefined> {
    return com.object('IUIAutomationElement', (out) =>
      com.call(this.#parts.automation, 'ElementFromHandleBuildCache', window, request.address, out),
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
      path.unshift(this.#element(com, node));
      if (path[0].window === window) break;
      const { address } = node;
      node = await com.object('IUIAutomationElement', (out) =>
        com.call(walker, 'GetParentElementBuildCache', address, oneElement.address, out),
      );
    }
    return path;
  }

  async *#children(com: ComScope, node: Node): AsyncIterable<Element> {
    const all = await com.object('IUIAutomationElementArray', (out) => com.callSync(node, 'GetCachedChildren', out));
    const count = all ? await com.integer((out) => com.callSync(all, 'get_Length', out)) : 0;
    for (let index = 0; all && index < count; index++) {
      const child = await com.object('IUIAutomationElement', (out) => com.callSync(all, 'GetElement', index, out));
      if (child) yield this.#element(com, child);
    }
  }

  async #option(com: ComScope, list: Node, name: string): Promise<Node | undefined> {
    const isOption = await conditionOf(com, this.#parts.automation, [
      Acc.UIA_IsSelectionItemPatternAvailablePropertyId,
      true,
    ]);
    return isOption && this.#find(com, list, [Acc.UIA_NamePropertyId, name], isOption);
  }

  #element(com: ComScope, node: Node): Element {
    const properties = cachedProperties(com, node);
    const facts = factsOf(com.api, properties);
    const actions = new Actions(com, node, facts);
    // Most cells have no value, which shows in the cache.
    const lacksValue = facts.role === 'cell' && properties.isReadOnly === undefined;
    return {
      ...facts,
      children: () => this.#children(com, node),
      value: async () => (lacksValue ? undefined : actions.value()),
      perform: (action) => actions.perform(action),
      setValue: (value) => actions.setValue(value, () => this.#option(com, node, value)),
    };
  }
}

/** Undefined where it is missing or incomplete, as under Wine. It lasts as long as the scope. */
export async function connectAutomation(com: ComScope): Promise<Source | undefined> {
  const [kind, iid] = [guid('CLSID_CUIAutomation8'), guid('IID_IUIAutomation2')];
  const automation = await com.object('IUIAutomation2', (out) =>
    com.api.pooled.CoCreateInstance(kind, 0, Ole.CLSCTX_INPROC_SERVER, iid, out),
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
  const shows = await conditionOf(com, automation, [Acc.UIA_IsOffscreenPropertyId, false], isControl);
  const oneElement = await requestFor(com, automation, Acc.TreeScope_Element, isControl);
  const wholeTree = await requestFor(com, automation, SUBTREE, shows);
  return walker && oneElement && wholeTree && new AutomationSource({ automation, walker, oneElement, wholeTree });
}
