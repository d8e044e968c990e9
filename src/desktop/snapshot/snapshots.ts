import { LRUCache } from 'lru-cache';
import { DaError, quote } from '../../base/errors.ts';
import { describeRect } from '../../base/geometry.ts';
import type { Desktop } from '../desktop.ts';
import type { TextFinder } from '../reading/text-finder.ts';
import { type Item, identityOf } from './item.ts';
import { follow } from './sightings.ts';
import { survey, type View } from './survey.ts';

export interface Snapshot {
  readonly name: string;
  readonly view: View;
  /** By ref. */
  readonly items: ReadonlyMap<string, Item>;
  readonly notes: readonly string[];
}

/** What a ref stands for, and where it was seen. */
export interface Mention {
  readonly item: Item;
  readonly view: View;
}

const MOST_REFS = 10_000;
const MOST_SNAPSHOTS = 64;
const MOST_ITEMS_KEPT = 20_000;
const PREFIX_LETTERS = 'bcdfghjkmnpqrtvwxz';

const scopeKey = ({ window, area }: View): string => (window ? `${window.id} ${window.pid}` : describeRect(area));
export const isSameScope = (a: Snapshot, b: Snapshot): boolean => scopeKey(a.view) === scopeKey(b.view);

export function stale(cause: string, nextStep = 'Take a new da_snapshot.'): DaError {
  return new DaError('STALE', cause, nextStep);
}

/** Snapshots and their refs. A ref never comes to mean another thing, so clients can share one store. */
export class Snapshots {
  readonly #desktop: Desktop;
  readonly #text: TextFinder;
  // Keeps a ref from before a restart from matching a new one.
  readonly #prefix = [0, 1].map(() => PREFIX_LETTERS[Math.floor(Math.random() * PREFIX_LETTERS.length)]).join('');
  readonly #mentions = new LRUCache<string, Mention>({ max: MOST_REFS });
  readonly #refsOfControls = new LRUCache<string, string>({ max: MOST_REFS });
  /** The last that was taken of each scope. */
  readonly #latest = new LRUCache<string, Snapshot>({ max: 8 });
  /** Those that a client got. */
  readonly #reported = new LRUCache<string, Snapshot>({
    max: MOST_SNAPSHOTS,
    maxSize: MOST_ITEMS_KEPT,
    sizeCalculation: ({ items }) => Math.min(items.size + 1, MOST_ITEMS_KEPT),
  });
  #refCount = 0;
  #count = 0;

  constructor(desktop: Desktop, text: TextFinder) {
    this.#desktop = desktop;
    this.#text = text;
  }

  /** What is `wanted` is listed even where it would not be otherwise. */
  async take(view: View, signal: AbortSignal, wanted?: string): Promise<Snapshot> {
    const { items: all, notes } = await survey(this.#desktop, this.#text, view, signal);
    const items = all.filter(({ isUnlisted, name }) => !isUnlisted || name.toLowerCase() === wanted?.toLowerCase());
    const followed = this.#followSightings(view, items);
    const named = new Map<string, Item>();
    for (const item of items) {
      const key = item.control && `${item.window?.id} ${item.window?.pid} ${identityOf(item.control)}`;
      const ref = (key ? this.#refsOfControls.get(key) : followed.get(item)) ?? `${this.#prefix}${++this.#refCount}`;
      if (key) this.#refsOfControls.set(key, ref);
      this.#mentions.set(ref, { item, view });
      named.set(ref, item);
    }
    const snapshot = { name: `s${++this.#count}-${this.#prefix}`, view, items: named, notes };
    this.#latest.set(scopeKey(view), snapshot);
    return snapshot;
  }

  noteReported(snapshot: Snapshot): void {
    this.#reported.set(snapshot.name, snapshot);
  }

  reported(name: string): Snapshot | undefined {
    return this.#reported.peek(name.trim().toLowerCase());
  }

  lastReportedLike(snapshot: Snapshot): Snapshot | undefined {
    return [...this.#reported.values()].find((earlier) => isSameScope(earlier, snapshot));
  }

  mention(ref: string): Mention {
    const mention = this.#mentions.get(ref.trim().toLowerCase());
    if (!mention) throw stale(`this server has no ref ${quote(ref)}`);
    return mention;
  }

  #followSightings(view: View, items: readonly Item[]): Map<Item, string> {
    const byText = Map.groupBy(items, ({ sighting }) => sighting?.text);
    const refs = new Map<Item, string>();
    for (const [ref, old] of this.#latest.get(scopeKey(view))?.items ?? []) {
      const now = old.sighting && follow(old, byText.get(old.sighting.text) ?? []);
      if (now && !refs.has(now)) refs.set(now, ref);
    }
    return refs;
  }
}
