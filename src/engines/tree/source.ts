// What an engine supplies so that its accessibility tree can be walked, clipped and budgeted like every other.
import type { Rect } from '../../base/geometry.ts';
import type { Ancestor, Control } from '../../desktop/accessibility.ts';

/** What is known of every node that a walk meets, whether or not it is a control. */
export interface TreeNode {
  /** Becomes the id of its control. A walk visits each id once, so a tree with loops does no harm. */
  readonly id: string;
  /** In physical pixels of the screen. Empty if the program tells none. */
  readonly area: Rect;
  /** An `away` node is only scrolled out of view, so searches and documents include it. A `hidden` one is never visited. */
  readonly presence: 'showing' | 'away' | 'hidden';
  /** Its children show only `inside` its area, or `anywhere` as those of a menu do. By default they show where it may. */
  readonly clip?: 'inside' | 'anywhere';
  /** Its children are part of an open menu or list, which lies above all windows. */
  readonly holdsPopup?: boolean;
  readonly kind?: Ancestor['kind'];
  /** It only styles a part of a sentence, so it is left out of its children's ancestors. */
  readonly isInline?: boolean;
  readonly cell?: Control['cell'];
  /** For a cell whose table has no nodes for its rows: a name for its row, which then becomes one of its ancestors. */
  readonly row?: string;
}

/** What makes a node a control. */
export type Description = Pick<
  Control,
  'role' | 'name' | 'value' | 'formula' | 'states' | 'level' | 'rowCount' | 'isVirtual' | 'needsPointer' | 'hasParts'
>;

/** A node in its place in the tree. */
export interface Branch<Node extends TreeNode> {
  readonly node: Node;
  readonly parent?: Branch<Node>;
  /** Those that have been visited, in the document's order. */
  readonly children: Branch<Node>[];
  /** What its containers leave of it. */
  readonly shown?: Rect;
  /** Where its children may show, if anywhere. */
  readonly view?: Rect;
  readonly isInPopup: boolean;
  description?: Description;
  /** The box around its children, those out of view included. */
  content?: Rect;
  hasChildrenAway?: boolean;
  /** Its description and the list of its children have arrived. */
  isFinished?: boolean;
}

export interface TreeSource<Node extends TreeNode> {
  /**
   * A node's children in the document's order, and none for a password. The nodes of one batch are visited at the same
   * time, so a source that can only be asked one thing at a time gives batches of one. With `view`, it may leave out the
   * children that lie outside it.
   */
  children(node: Node, view: Rect | undefined): AsyncIterable<readonly Node[]>;
  /** Undefined for a node that only arranges others. Names and values are cut to `maxLength`. */
  describe(node: Node, maxLength: number): Promise<Description | undefined>;
  /** Whether a node may draw text that the tree does not tell. Without this, a tree is never called complete. */
  isOpaque?(branch: Branch<Node>): boolean;
}
