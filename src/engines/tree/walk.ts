// Walks any engine's accessibility tree within a budget of nodes and time.
import { within } from '../../base/async.ts';
import { intersection, type Rect, union } from '../../base/geometry.ts';
import {
  type Control,
  type DocumentPart,
  type DocumentTree,
  MAX_CONTROLS,
  MAX_DOCUMENT_MS,
  MAX_DOCUMENT_PARTS,
  MAX_PREVIEW_LENGTH,
  type Tree,
} from '../../desktop/accessibility.ts';
import { branchOf, controlOf, EVERYWHERE, hasSize, partOf } from './branch.ts';
import { matchesWithContext } from './search.ts';
import type { Branch, TreeNode, TreeSource } from './source.ts';

/** A `view` walk visits what shows. The others also visit what is scrolled out of view. */
export type Purpose = 'view' | 'search' | 'document';

interface Budget {
  readonly nodes: number;
  readonly totalMs: number;
  /** How long the program may go without answering anything. */
  readonly silenceMs: number;
  readonly textLength: number;
}

const BUDGETS: Record<Purpose, Budget> = {
  view: { nodes: 3 * MAX_CONTROLS, totalMs: 4000, silenceMs: 1000, textLength: MAX_PREVIEW_LENGTH },
  search: { nodes: 60_000, totalMs: 15_000, silenceMs: 2000, textLength: MAX_PREVIEW_LENGTH },
  document: { nodes: MAX_DOCUMENT_PARTS, totalMs: MAX_DOCUMENT_MS, silenceMs: 10_000, textLength: 2 ** 24 },
};
const MAX_DEPTH = 200;

export interface WalkOptions {
  /** A `view` walk leaves out the children of what does not touch this area. */
  readonly interest?: Rect;
  readonly signal?: AbortSignal;
}

/** Give it its roots with `add`, then take the result that fits its purpose. What it has so far can be taken at any time. */
export class Walk<Node extends TreeNode> {
  readonly #source: TreeSource<Node>;
  readonly #purpose: Purpose;
  readonly #options: WalkOptions;
  readonly #budget: Budget;
  readonly #deadline: number;
  readonly #roots: Branch<Node>[] = [];
  readonly #seen = new Set<string>();
  #answers = 0;
  #gap: Tree['gap'];

  constructor(source: TreeSource<Node>, purpose: Purpose, options: WalkOptions = {}) {
    this.#source = source;
    this.#purpose = purpose;
    this.#options = options;
    this.#budget = BUDGETS[purpose];
    this.#deadline = performance.now() + this.#budget.totalMs;
  }

  get gap(): Tree['gap'] {
    return this.#gap;
  }

  /** Walks a window or, with `isPopup`, an open menu. The root itself is not made a control. */
  add(root: Node, isPopup = false): Promise<void> {
    return this.addBranch(branchOf(root, undefined, isPopup));
  }

  /** Walks one part of a window, as `branchAt` gives it. */
  addBranch(branch: Branch<Node>): Promise<void> {
    this.#roots.push(branch);
    this.#seen.add(branch.node.id);
    return this.#visit(branch, 0);
  }

  /** Waits for `work` for as long as the program keeps answering. It is for sources whose calls have no time limit. */
  async untilSilent(work: Promise<unknown>): Promise<void> {
    const finished = work.then(() => true);
    for (let before = -1; before !== this.#answers; ) {
      before = this.#answers;
      if ((await within(this.#budget.silenceMs, finished)) || this.#isOverBudget()) return;
    }
    this.#gap = 'silent';
  }

  /** Parents before their children. */
  branches(): Branch<Node>[] {
    const all: Branch<Node>[] = [];
    const collect = (branch: Branch<Node>): void => {
      all.push(branch);
      branch.children.forEach(collect);
    };
    this.#roots.forEach(collect);
    return all;
  }

  /** What shows. `covered` are the branches that the engine knows to lie under something else in the window. */
  tree(covered?: ReadonlySet<Branch<Node>>): Tree {
    const showing = this.branches().filter(({ shown }) => shown);
    const controlsWhere = (isCovered: boolean): Control[] =>
      showing.flatMap((branch) => ((covered?.has(branch) ?? false) === isCovered && controlOf(branch)) || []);
    const controls = controlsWhere(false);
    const gap = this.#gap ?? (controls.length > MAX_CONTROLS ? 'cut' : undefined);
    const opaque = this.#source.isOpaque && showing.filter((branch) => this.#source.isOpaque?.(branch));
    const isComplete = !gap && controls.length > 0 && opaque?.length === 0;
    return {
      controls: controls.slice(0, MAX_CONTROLS),
      ...(covered && { covered: controlsWhere(true) }),
      ...(gap && { gap }),
      ...(isComplete && { isComplete }),
      ...(opaque && { opaque: opaque.flatMap(({ node, shown }) => (node.kind !== 'page' && shown) || []) }),
    };
  }

  matches(isWanted: (name: string) => boolean): Control[] {
    return matchesWithContext(
      this.branches().flatMap((branch) => controlOf(branch) ?? []),
      isWanted,
    );
  }

  /** A walk that was cut short gives the start of the document, with no holes in it. */
  document(): DocumentTree {
    const parts: DocumentPart[] = [];
    const collect = (branch: Branch<Node>): boolean => {
      const part = partOf(branch);
      if (part) parts.push(part);
      return branch.children.every(collect) && branch.isFinished === true;
    };
    this.#roots.every(collect);
    return { parts, ...(this.#gap && { gap: this.#gap }) };
  }

  #isOverBudget(): boolean {
    const isOver = this.#seen.size > this.#budget.nodes || performance.now() > this.#deadline;
    if (isOver || this.#options.signal?.aborted) this.#gap ??= 'cut';
    return this.#gap !== undefined;
  }

  async #visit(branch: Branch<Node>, depth: number): Promise<void> {
    const { node, parent, shown } = branch;
    if (this.#isOverBudget()) return;
    if (parent && (shown || this.#purpose !== 'view')) {
      branch.description = await this.#source.describe(node, this.#budget.textLength);
      this.#answers++;
    }
    const view = this.#viewFor(branch);
    if (view !== 'none' && depth < MAX_DEPTH) {
      for await (const batch of this.#source.children(node, view)) {
        this.#answers++;
        if (this.#isOverBudget()) return;
        await Promise.all(this.#adopt(branch, batch).map((child) => this.#visit(child, depth + 1)));
        if (this.#gap) return;
      }
    }
    branch.isFinished = true;
  }

  /** The area in which children are wanted: undefined for all of them, and `none` for none. */
  #viewFor({ view, description }: Branch<Node>): Rect | undefined | 'none' {
    if (description?.role === 'password') return 'none';
    if (this.#purpose !== 'view') return undefined;
    return view && intersection(view, this.#options.interest ?? EVERYWHERE) ? view : 'none';
  }

  #adopt(parent: Branch<Node>, batch: readonly Node[]): Branch<Node>[] {
    const adopted: Branch<Node>[] = [];
    for (const node of batch) {
      if (node.presence === 'hidden' || this.#seen.has(node.id)) continue;
      if (hasSize(node.area)) parent.content = parent.content ? union([parent.content, node.area]) : node.area;
      parent.hasChildrenAway ||= node.presence === 'away';
      if (node.presence === 'away' && this.#purpose === 'view') continue;
      this.#seen.add(node.id);
      const child = branchOf(node, parent);
      parent.children.push(child);
      adopted.push(child);
    }
    return adopted;
  }
}
