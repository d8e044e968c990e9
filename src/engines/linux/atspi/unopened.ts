// Reads what a window keeps on its other tabs and in its closed menus, without opening them.
import { within } from '../../../base/async.ts';
import { MAX_PREVIEW_LENGTH, type Opener, type UnopenedControl } from '../../../desktop/accessibility.ts';
import { describe } from './describing.ts';
import { childNode, factsOf, isGone, type Node } from './node.ts';
import type { Toplevel } from './toplevels.ts';
import { AtRole, has, roleSet } from './vocabulary.ts';

const MAX_NODES = 4000;
const MAX_CHILDREN = 200;
const MAX_DEPTH = 40;
const LIMIT_MS = 2000;
/** What these hold is content, which may be huge. */
const CONTENT = roleSet(
  'table',
  'treeTable',
  'tree',
  'list',
  'comboBox',
  'terminal',
  'documentWeb',
  'documentText',
  'documentSpreadsheet',
);
const PAGE_CHOOSERS = roleSet('pageTabList', 'list');
const CHOICES = roleSet('pageTab', 'listItem');
const MENU_PARTS = roleSet('menu', 'menuItem', 'checkMenuItem', 'radioMenuItem');

const openerOf = ({ id, name, states }: Node, isOpen = has(states, 'selected')): Opener => ({
  id,
  name: name.trim(),
  isOpen,
});

class UnopenedWalk {
  readonly #behind: UnopenedControl['behind'];
  #nodeCount = 0;

  constructor(behind: UnopenedControl['behind']) {
    this.#behind = behind;
  }

  async visit(node: Node, path: readonly Opener[], depth: number): Promise<UnopenedControl[]> {
    const { role, states, object } = node;
    const isMenuPart = MENU_PARTS.has(role);
    const isOfOtherSort = this.#behind === 'tab' ? role === AtRole.menuBar : role === AtRole.pageTabList;
    // Qt calls all that is on another tab invisible, where GTK does so only with what the program has hidden.
    const isWithheld = !has(states, 'visible') && object.route.toolkit !== 'qt' && role !== AtRole.pageTab;
    if (isGone(node) || isOfOtherSort || isWithheld || depth > MAX_DEPTH) return [];
    const isListed = path.some(({ isOpen }) => !isOpen) && isMenuPart === (this.#behind === 'menu');
    const [description, children] = await Promise.all([
      isListed ? describe(node, MAX_PREVIEW_LENGTH) : undefined,
      CONTENT.has(role) ? [] : this.#childrenOf(node),
    ]);
    const isOpener = this.#behind === 'tab' ? role === AtRole.pageTab : isMenuPart;
    const inner = isOpener ? [...path, isMenuPart ? openerOf(node, false) : openerOf(node)] : path;
    const choices = role === AtRole.layeredPane && this.#behind === 'tab' ? await this.#choicesFor(node) : [];
    const below = await Promise.all(
      children.map((child, index) => {
        // A page that nothing is known to choose cannot be reached.
        if (role === AtRole.layeredPane && children.length > 1 && !choices[index] && !has(child.states, 'showing'))
          return [];
        return this.visit(child, choices[index] ? [...inner, choices[index]] : inner, depth + 1);
      }),
    );
    const own = description && description.role !== 'group' && (description.name || description.value);
    return [...(own ? [{ id: node.id, ...description, behind: this.#behind, path }] : []), ...below.flat()];
  }

  async #childrenOf(node: Node): Promise<Node[]> {
    if (node.childCount <= 0 || node.childCount > MAX_CHILDREN) return [];
    this.#nodeCount += node.childCount;
    if (this.#nodeCount > MAX_NODES) throw new Error('The window has too many controls.');
    const objects = await node.object.children();
    return Promise.all(
      objects.map(async (object, index) => childNode(await factsOf(object, false), node, { id: object.key, index })),
    );
  }

  /** Qt keeps its pages in a stack. The tab bar or the list beside it has as many entries, in the same order. */
  async #choicesFor(stack: Node): Promise<Opener[]> {
    if (stack.object.route.toolkit !== 'qt') return [];
    for (let around = stack.parent; around; around = around.childCount > 3 ? undefined : around.parent) {
      const [chooser, rival] = (await this.#childrenOf(around)).filter(({ role }) => PAGE_CHOOSERS.has(role));
      if (!chooser) continue;
      const choices = rival ? [] : (await this.#childrenOf(chooser)).filter(({ role }) => CHOICES.has(role));
      const pages = await this.#childrenOf(stack);
      return choices.length === pages.length
        ? choices.map((choice, index) => openerOf(choice, has(pages[index].states, 'showing')))
        : [];
    }
    return [];
  }
}

/** Empty where there are too many to read, since a name that occurs once in a part of them may still have a twin. */
export async function unopenedControls(
  { node }: Toplevel,
  behind: UnopenedControl['behind'],
): Promise<UnopenedControl[]> {
  return (
    (await within(
      LIMIT_MS,
      new UnopenedWalk(behind).visit(node, [], 0).catch(() => []),
    )) ?? []
  );
}
