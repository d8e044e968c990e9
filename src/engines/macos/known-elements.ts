import { LRUCache } from 'lru-cache';
import { MAX_CONTROLS } from '../../desktop/accessibility.ts';
import { Element } from './element.ts';
import type { Frameworks, Ref } from './frameworks.ts';
import type { Pool } from './objects.ts';

/**
 * The Accessibility API gives elements no ids. This retains those that were seen, so that each keeps the id it was
 * given.
 */
export class KnownElements {
  readonly #api: Frameworks;
  /** By hash, which several may share. */
  readonly #kept: LRUCache<string, Map<string, Ref | null>>;
  #count = 0;

  constructor(api: Frameworks) {
    this.#api = api;
    this.#kept = new LRUCache({
      max: 50 * MAX_CONTROLS,
      dispose(alike) {
        for (const ref of alike.values()) api.CFRelease(ref);
      },
    });
  }

  idOf({ ref }: Element): string {
    const hash = String(this.#api.CFHash(ref));
    const alike = this.#kept.get(hash) ?? new Map<string, Ref | null>();
    for (const [id, kept] of alike) if (this.#api.CFEqual(ref, kept)) return id;
    const id = `${hash}.${++this.#count}`;
    this.#kept.set(hash, alike.set(id, this.#api.CFRetain(ref)));
    return id;
  }

  /** The pool holds it too, as it may be dropped from here while its program is being asked. */
  find(pool: Pool, id: string): Element | undefined {
    const ref = this.#kept.get(id.split('.')[0])?.get(id);
    return ref ? new Element(pool, pool.own(this.#api.CFRetain(ref))) : undefined;
  }

  close(): void {
    this.#kept.clear();
  }
}
