import { type Control, LONGEST_PREVIEW, MOST_CONTROLS, type Tree } from '../../desktop/accessibility.ts';
import type { WindowInfo } from '../../desktop/engine.ts';
import { Arrangement } from './arrangement.ts';
import { type Element, unlessSilent, windowsOf } from './element.ts';
import type { KnownElements } from './known-elements.ts';
import { controlOf, isTop, type Node, nodeOf, shownPart, type View, viewWithin } from './node.ts';

const MOST_VISITS = 5 * MOST_CONTROLS;
/** Trees can have loops. */
const DEEPEST = 100;
/** For a program that answers, but slowly. */
const READ_LIMIT_MS = 5000;
/** Their parts say nothing more. A password's might even spell it. */
const LEAVES = ['AXStaticText', 'AXTextField', 'AXSlider', 'AXScrollBar', 'AXColumn'];

async function childrenOf({ element, kind, role, values }: Node): Promise<Element[]> {
  if (role === 'password' || LEAVES.includes(kind)) return [];
  // A closed menu has all its items, and asking for them makes the app build it.
  if ((kind === 'AXMenuBarItem' || kind === 'AXMenuItem') && !values.AXSelected.number()) return [];
  if (kind === 'AXTable' || kind === 'AXOutline') {
    const table = await element.getAll(['AXHeader', 'AXVisibleRows']);
    const rows = table?.AXVisibleRows.elements(MOST_VISITS) ?? [];
    if (rows.length > 0) return [table?.AXHeader.element() ?? [], rows].flat();
  }
  return (await element.get('AXChildren')).elements(MOST_VISITS);
}

/** Reads what shows of a window and, for the app in front, its menus. */
export async function readTree(app: Element, window: WindowInfo, known: KnownElements): Promise<Tree> {
  const arrangement = Arrangement.read(app.pool.api);
  const deadline = performance.now() + READ_LIMIT_MS;
  const controls = new Map<string, Control>();
  let visits = 0;
  let isCut = false;

  async function visit(element: Element, view: View, depth: number, only?: readonly string[]): Promise<void> {
    isCut ||= ++visits > MOST_VISITS || controls.size >= MOST_CONTROLS || performance.now() > deadline;
    const node = isCut || depth > DEEPEST ? undefined : await nodeOf(element);
    if (!node || (only && !only.includes(node.kind))) return;
    const inner = viewWithin(node, view);
    if (!shownPart(node, view)) {
      // A container without a size may still have children that show.
      if (!inner.clip || (node.frame.width > 0 && node.frame.height > 0)) return;
    } else if (node.role || (!isTop(node) && (node.values.AXTitle.text() || node.values.AXDescription.text()))) {
      const control = await controlOf(node, view, arrangement, LONGEST_PREVIEW);
      // Nameless menu items are separators.
      if (control.name || (control.role !== 'menu-item' && control.role !== 'label')) {
        const id = known.idOf(element);
        controls.set(id, { id, ...control });
      }
    }
    for (const child of await childrenOf(node)) await visit(child, inner, depth + 1);
  }

  async function visitAll(): Promise<true> {
    // Chromium, Electron and Firefox build their trees once the app's role is asked for.
    await app.get('AXRole');
    const root = (await windowsOf(app)).get(window.id);
    if (root) await visit(root, {}, 0);
    if (root && window.isFocused)
      for (const child of (await app.get('AXChildren')).elements()) await visit(child, {}, 0, ['AXMenuBar', 'AXMenu']);
    return true;
  }

  const hasAnswered = await unlessSilent(visitAll());
  const gap = hasAnswered ? isCut && 'cut' : 'silent';
  return { controls: [...controls.values()], ...(gap && { gap }) };
}

/** An element and its ancestors, innermost first. */
export async function lineageOf(element: Element): Promise<Node[]> {
  const lineage: Node[] = [];
  for (let next: Element | undefined = element; next && lineage.length <= DEEPEST; ) {
    const node: Node | undefined = await nodeOf(next);
    if (!node || node.kind === 'AXApplication') break;
    lineage.push(node);
    next = (await next.get('AXParent')).element();
  }
  return lineage;
}
