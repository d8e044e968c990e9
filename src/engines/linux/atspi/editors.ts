// Code editors in web pages, such as CodeMirror, draw their text with plain elements. This makes it read as it shows.
import { bottom, sameRect } from '../../../base/geometry.ts';
import { hasSize } from '../../tree/branch.ts';
import type { Node } from './node.ts';
import { AtRole, has, roleSet } from './vocabulary.ts';

const PLAIN_BOXES = roleSet('section', 'documentWeb');
/** Lines that are set tightly overlap by a few pixels. */
const MAX_OVERLAP = 4;

/** The editor takes keys in a field that it clips away, and which keeps whatever was typed last. */
async function isKeyCatcher({ object, role, name, states }: Node, parent: Node): Promise<boolean> {
  const isClipped = !has(states, 'showing') && has(parent.states, 'showing');
  if (role !== AtRole.entry || name !== '' || !isClipped || parent.childCount !== 1) return false;
  // A field that has only been scrolled away does not lie just where a container that shows does.
  const [own, outer] = await Promise.all([object.extents(), parent.object.extents()]);
  return sameRect(own, outer);
}

/** The elements of its lines are left out of the tree, so only the places of two texts tell that a line ends between them. */
async function startsLine(node: Node, previous: Node | undefined): Promise<boolean> {
  if (node.role !== AtRole.static || previous?.role !== AtRole.static || /\s$/.test(previous.name)) return false;
  if (node.name === '' || node.name.startsWith('\n')) return false;
  const [own, before] = await Promise.all([node.object.extents(), previous.object.extents()]);
  return hasSize(own) && hasSize(before) && own.y >= bottom(before) - MAX_OVERLAP && own.x <= before.x;
}

/** Some children of `parent` in a document, of which `previous` came just before. */
export async function asDisplayed(parent: Node, nodes: Node[], previous: Node | undefined): Promise<Node[]> {
  if (!PLAIN_BOXES.has(parent.role) || parent.object.route.toolkit !== 'chromium') return nodes;
  const displayed = nodes.map(async (node, at): Promise<Node[]> => {
    if (await isKeyCatcher(node, parent)) return [];
    return [(await startsLine(node, nodes[at - 1] ?? previous)) ? { ...node, name: `\n${node.name}` } : node];
  });
  return (await Promise.all(displayed)).flat();
}
