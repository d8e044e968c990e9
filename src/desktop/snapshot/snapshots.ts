import { LRUCache } from 'lru-cache';
import { describeRect } from '../../base/geometry.ts';
import type { Client } from '../client.ts';
import type { DesktopContext } from '../context.ts';
import type { Element } from '../elements/element.ts';
import { type Survey, survey, surveyTrees } from '../elements/survey.ts';
import type { View } from '../view.ts';
import { type Entry, entriesOf } from './entries.ts';
import { notesOn } from './notes.ts';
import type { Refs } from './refs.ts';

export interface Snapshot {
  readonly name: string;
  readonly view: View;
  /** By ref. */
  readonly entries: ReadonlyMap<string, Entry>;
  readonly notes: readonly string[];
}

const MAX_SNAPSHOTS = 64;
const MAX_KEPT_ENTRIES = 20_000;
const MAX_SCOPES = 8;

const scopeKey = ({ window, area }: View): string => (window ? `${window.id} ${window.pid}` : describeRect(area));
export const isSameScope = (a: Snapshot, b: Snapshot): boolean => scopeKey(a.view) === scopeKey(b.view);

/** Takes snapshots, and keeps those that clients have got. */
export class Snapshots {
  readonly #refs: Refs;
  /** The refs of the last look at each scope. What only OCR knows is recognised among them. */
  readonly #latestRefs = new LRUCache<string, readonly string[]>({ max: MAX_SCOPES });
  readonly #reported = new LRUCache<string, Snapshot>({
    max: MAX_SNAPSHOTS,
    maxSize: MAX_KEPT_ENTRIES,
    sizeCalculation: ({ entries }) => Math.min(entries.size + 1, MAX_KEPT_ENTRIES),
  });
  #count = 0;

  constructor(refs: Refs) {
    this.#refs = refs;
  }

  /** OCR also checks a tree's places. A brief outline gives none, and so needs no OCR where the tree tells all. */
  async take(context: DesktopContext, view: View, isBrief = false): Promise<Snapshot> {
    const fromTree = isBrief && view.stack.menus.length === 0 ? await surveyTrees(context, view) : undefined;
    const look = fromTree?.isTreeComplete ? fromTree : await survey(context, view);
    const listed = entriesOf(look);
    const elements = listed.map(({ element }) => element);
    const refs = this.#refs.assign(
      elements,
      look,
      context.desktop.history.lastInput,
      this.#latestRefs.get(scopeKey(view)),
    );
    this.#latestRefs.set(scopeKey(view), [...refs.values()]);
    const entries = new Map(listed.map((entry) => [refs.get(entry.element) ?? '', entry]));
    return { name: `s${++this.#count}-${this.#refs.prefix}`, view, entries, notes: notesOn(look) };
  }

  /** The ref of an element that was found by name, which is the one that it had in the last snapshot. */
  refOf({ desktop }: DesktopContext, element: Element, look: Survey): string | undefined {
    const earlier = element.control ? [] : this.#latestRefs.get(scopeKey(look.view));
    return this.#refs.assign([element], look, desktop.history.lastInput, earlier).get(element);
  }

  /** Keeps a snapshot under its name. For a client that has got all of it, it is what that client now knows. */
  report(snapshot: Snapshot, client: Client | undefined): void {
    this.#reported.set(snapshot.name, snapshot);
    client?.baselines.set(scopeKey(snapshot.view), snapshot.name);
  }

  named(name: string): Snapshot | undefined {
    return this.#reported.peek(name.trim().toLowerCase());
  }

  /** The last snapshot of the same scope that this client has got. */
  baselineOf({ view }: Snapshot, client: Client): Snapshot | undefined {
    return this.named(client.baselines.peek(scopeKey(view)) ?? '');
  }

  /** The snapshots that this client has got, the latest first. */
  seenBy(client: Client): Snapshot[] {
    return [...client.baselines.values()].flatMap((name) => this.named(name) ?? []);
  }
}
