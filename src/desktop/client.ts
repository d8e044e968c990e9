import { LRUCache } from 'lru-cache';
import type { Rect } from '../base/geometry.ts';
import type { Element } from './elements/element.ts';
import { KeyboardFocus } from './windows/keyboard-focus.ts';

const MAX_BASELINES = 16;
const MAX_SEEN_TEXTS = 32;

/** A map that forgets its oldest entries. Its values come latest first. */
interface Recent<Value> {
  get(key: string): Value | undefined;
  peek(key: string): Value | undefined;
  set(key: string, value: Value): unknown;
  values(): Iterable<Value>;
}

/** Where a text was, relative to the corner of its window. */
export interface Sighting {
  readonly windowId: number;
  readonly box: Rect;
}

/** What the server remembers for one of its clients, apart from all others. */
export class Client {
  readonly id: string;
  /** As the client introduced itself. */
  name: string | undefined;
  /** Whether its last picture of the whole primary display still holds, as far as its own actions go. */
  hasCurrentPicture = false;
  /** The controls of pages that it has set or toggled since any other input, as they were read back. */
  edits: readonly Element[] = [];
  readonly focus = new KeyboardFocus();
  /** The name of the last snapshot that it got of each scope. `observe` reports what differs from that. */
  readonly baselines: Recent<string> = new LRUCache<string, string>({ max: MAX_BASELINES });
  /** Where it last found each text that it searched for. Such a text is gone only once that place shows without it. */
  readonly seenTexts: Recent<Sighting> = new LRUCache<string, Sighting>({ max: MAX_SEEN_TEXTS });

  constructor(id: string) {
    this.id = id;
  }
}
