// Ids for nodes. They are kept beside the document, which stays as it is.

interface Register {
  /** Keeps the ids of one document from meaning anything in the next. */
  readonly prefix: string;
  readonly ids: WeakMap<Node, string>;
  readonly nodes: Map<string, WeakRef<Node>>;
  count: number;
}

const KEY = Symbol.for('da-mcp ids');

function register(): Register {
  if (!Reflect.has(document, KEY)) {
    const prefix = Math.random().toString(36).slice(2, 10);
    const value: Register = { prefix, ids: new WeakMap(), nodes: new Map(), count: 0 };
    Object.defineProperty(document, KEY, { value });
  }
  return Reflect.get(document, KEY);
}

export function idOf(node: Node): string {
  const known = register();
  const id = known.ids.get(node) ?? `${known.prefix}.${++known.count}`;
  known.ids.set(node, id);
  known.nodes.set(id, new WeakRef(node));
  return id;
}

export function nodeWith(id: string): Node | undefined {
  const node = register().nodes.get(id)?.deref();
  return node?.isConnected && node.ownerDocument?.defaultView ? node : undefined;
}

export function forgetCollected(): void {
  const { nodes } = register();
  for (const [id, node] of nodes) if (!node.deref()) nodes.delete(id);
}
