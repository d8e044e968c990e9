// Core Foundation's objects: who releases them, and how they become JavaScript values and back.
import { Mac } from './constants.ts';
import type { Frameworks, Ref } from './frameworks.ts';

/** Owns objects until a piece of work ends. What is read out of an object lives as long as that does. */
export class Pool {
  readonly api: Frameworks;
  readonly #owned: Ref[] = [];
  readonly #strings = new Map<string, Ref>();

  private constructor(api: Frameworks) {
    this.api = api;
  }

  static run<T>(api: Frameworks, work: (pool: Pool) => T): T {
    const pool = new Pool(api);
    try {
      return work(pool);
    } finally {
      pool.#drain();
    }
  }

  /** The work must wait for every call that it starts. */
  static async during<T>(api: Frameworks, work: (pool: Pool) => Promise<T>): Promise<T> {
    const pool = new Pool(api);
    try {
      return await work(pool);
    } finally {
      pool.#drain();
    }
  }

  /** Takes the result of a Create or Copy function that may have none to give. */
  adopt(object: Ref | null): Ref | undefined {
    if (!object) return undefined;
    this.#owned.push(object);
    return object;
  }

  own(object: Ref | null): Ref {
    const owned = this.adopt(object);
    if (!owned) throw new Error('macOS could not create an object');
    return owned;
  }

  string(text: string): Ref {
    const string =
      this.#strings.get(text) ?? this.own(this.api.CFStringCreateWithCharacters(null, utf16(text), text.length));
    this.#strings.set(text, string);
    return string;
  }

  number(value: number): Ref {
    return this.own(this.api.CFNumberCreate(null, Mac.kCFNumberFloat64Type, Float64Array.of(value)));
  }

  boolean(value: boolean): Ref {
    return this.api.constant(value ? 'kCFBooleanTrue' : 'kCFBooleanFalse');
  }

  array(items: readonly Ref[]): Ref {
    const callbacks = this.api.addressOf('kCFTypeArrayCallBacks');
    return this.own(this.api.CFArrayCreate(null, BigUint64Array.from(items), items.length, callbacks));
  }

  #drain(): void {
    for (const object of this.#owned.reverse()) this.api.CFRelease(object);
  }
}

export const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

type Maybe = Ref | null | undefined;

// Other programs choose the types of their values, and a function that is given the wrong type crashes.
export const hasType = (api: Frameworks, object: Maybe, type: number): object is Ref =>
  Boolean(object && api.CFGetTypeID(object) === type);

export function textOf(api: Frameworks, object: Maybe, limit = Infinity): string | undefined {
  if (!hasType(api, object, api.CFStringGetTypeID())) return undefined;
  const length = Math.min(api.CFStringGetLength(object), limit);
  if (length === 0) return '';
  const units = Buffer.alloc(2 * length);
  api.CFStringGetCharacters(object, { location: 0, length }, units);
  // A cut may fall between the halves of an emoji.
  return units.toString('utf16le').replace(/\p{Cs}$/u, '');
}

/** A Boolean gives 0 or 1, as programs use either type for a flag. */
export function numberOf(api: Frameworks, object: Maybe): number | undefined {
  if (hasType(api, object, api.CFBooleanGetTypeID())) return api.CFBooleanGetValue(object);
  if (!hasType(api, object, api.CFNumberGetTypeID())) return undefined;
  const value = new Float64Array(1);
  api.CFNumberGetValue(object, Mac.kCFNumberFloat64Type, value);
  return value[0];
}

export function itemsOf(api: Frameworks, object: Maybe, limit = Infinity): Maybe[] {
  if (!hasType(api, object, api.CFArrayGetTypeID())) return [];
  const length = Math.min(api.CFArrayGetCount(object), limit);
  return Array.from({ length }, (_, index) => api.CFArrayGetValueAtIndex(object, index));
}

/** The frameworks learn of a new display or keyboard layout through the run loop, which Node never runs. */
export function pumpRunLoop(api: Frameworks): void {
  api.CFRunLoopRunInMode(api.constant('kCFRunLoopDefaultMode'), 0, 0);
}
