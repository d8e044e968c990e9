// One element of the Accessibility API. Each question goes to the element's program, so it is asked off the event loop.
import { DaError } from '../../base/errors.ts';
import type { Point, Rect } from '../../base/geometry.ts';
import { Mac } from './constants.ts';
import type { Ref } from './frameworks.ts';
import { hasType, itemsOf, numberOf, type Pool, textOf } from './objects.ts';

/** How long a program gets for each answer. The system's default is six seconds. */
const ANSWER_LIMIT_S = 0.75;

class NoAnswerError extends DaError {
  constructor() {
    super('TIMEOUT', 'the program does not answer', 'Wait for it, or close any dialog that blocks it.');
  }
}

/** The result of `work`, or undefined if the program hangs. */
export async function unlessSilent<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof NoAnswerError) return undefined;
    throw error;
  }
}

function succeeded(status: number): boolean {
  if (status === Mac.kAXErrorCannotComplete) throw new NoAnswerError();
  return status === Mac.kAXErrorSuccess;
}

/** An attribute's value. Where it is missing or of another type, it reads as nothing. */
export class Value {
  readonly #pool: Pool;
  readonly #object: Ref | null | undefined;

  constructor(pool: Pool, object: Ref | null | undefined) {
    this.#pool = pool;
    this.#object = object;
  }

  text(limit?: number): string | undefined {
    return textOf(this.#pool.api, this.#object, limit);
  }

  number(): number | undefined {
    return numberOf(this.#pool.api, this.#object);
  }

  element(): Element | undefined {
    const { api } = this.#pool;
    return hasType(api, this.#object, api.AXUIElementGetTypeID()) ? new Element(this.#pool, this.#object) : undefined;
  }

  elements(limit?: number): Element[] {
    return itemsOf(this.#pool.api, this.#object, limit).flatMap((item) => new Value(this.#pool, item).element() ?? []);
  }

  pair(type: number): Float64Array | undefined {
    const { api } = this.#pool;
    const pair = new Float64Array(2);
    const isPair = hasType(api, this.#object, api.AXValueGetTypeID()) && api.AXValueGetValue(this.#object, type, pair);
    return isPair && pair.every(Number.isFinite) ? pair : undefined;
  }
}

export const FRAME = ['AXPosition', 'AXSize'] as const;

/** In points. Empty for an element that has no place. */
export function frameOf({ AXPosition, AXSize }: Record<(typeof FRAME)[number], Value>): Rect {
  const [x, y] = AXPosition.pair(Mac.kAXValueTypeCGPoint) ?? [0, 0];
  const [width, height] = AXSize.pair(Mac.kAXValueTypeCGSize) ?? [0, 0];
  return { x, y, width, height };
}

/** Valid for as long as its pool. Every method throws `NoAnswerError` if the program hangs. */
export class Element {
  readonly pool: Pool;
  readonly ref: Ref;

  constructor(pool: Pool, ref: Ref) {
    this.pool = pool;
    this.ref = ref;
  }

  static system(pool: Pool): Element {
    return new Element(pool, pool.own(pool.api.AXUIElementCreateSystemWide()));
  }

  static app(pool: Pool, pid: number): Element {
    return new Element(pool, pool.own(pool.api.AXUIElementCreateApplication(pid)));
  }

  /** Sets how long the program may take to answer. On the system-wide element, it sets the default for all elements. */
  limited(seconds = ANSWER_LIMIT_S): this {
    this.pool.api.AXUIElementSetMessagingTimeout(this.ref, seconds);
    return this;
  }

  get pid(): number {
    const pid = new Int32Array(1);
    this.pool.api.AXUIElementGetPid(this.ref, pid);
    return pid[0];
  }

  is(other: Element): boolean {
    return this.pool.api.CFEqual(this.ref, other.ref) !== 0;
  }

  async get(name: string): Promise<Value> {
    const { api } = this.pool;
    return this.#value((out) => api.AXUIElementCopyAttributeValue.offThread(this.ref, this.pool.string(name), out));
  }

  /** In one round trip, or one by one where the program does not support that. Undefined once the element is gone. */
  async getAll<Name extends string>(names: readonly Name[]): Promise<Record<Name, Value> | undefined> {
    const { pool, ref } = this;
    const list = pool.array(names.map((name) => pool.string(name)));
    const array = await this.#copy((out) =>
      pool.api.AXUIElementCopyMultipleAttributeValues.offThread(ref, list, 0, out),
    );
    if (!array && !(await this.get('AXRole')).text()) return undefined;
    const items = itemsOf(pool.api, array);
    const values = {} as Record<Name, Value>;
    for (const [index, name] of names.entries())
      values[name] = array ? new Value(pool, items[index]) : await this.get(name);
    return values;
  }

  /** The start of a text, without the cost of sending all of it. */
  async firstCharacters(count: number): Promise<Value> {
    const { pool, ref } = this;
    const range = pool.own(pool.api.AXValueCreate(Mac.kAXValueTypeCFRange, BigInt64Array.of(0n, BigInt(count))));
    const name = pool.string('AXStringForRange');
    return this.#value((out) => pool.api.AXUIElementCopyParameterizedAttributeValue.offThread(ref, name, range, out));
  }

  async elementAt({ x, y }: Point): Promise<Element | undefined> {
    const { api } = this.pool;
    return (await this.#value((out) => api.AXUIElementCopyElementAtPosition.offThread(this.ref, x, y, out))).element();
  }

  /** The window server's number for a window. */
  async windowId(): Promise<number | undefined> {
    const id = new Uint32Array(1);
    return succeeded(await this.pool.api._AXUIElementGetWindow.offThread(this.ref, id)) ? id[0] : undefined;
  }

  async canSet(name: string): Promise<boolean> {
    const answer = new Uint8Array(1);
    const status = await this.pool.api.AXUIElementIsAttributeSettable.offThread(
      this.ref,
      this.pool.string(name),
      answer,
    );
    return succeeded(status) && answer[0] !== 0;
  }

  async set(name: string, value: string | number | boolean): Promise<boolean> {
    const { pool } = this;
    if (typeof value === 'string') return this.#set(name, pool.string(value));
    return this.#set(name, typeof value === 'number' ? pool.number(value) : pool.boolean(value));
  }

  /** macOS cuts a size to the display that the window is on, so it is given before and after the move. */
  async setFrame({ x, y, width, height }: Rect): Promise<void> {
    const pair = (type: number, ...values: number[]): Ref =>
      this.pool.own(this.pool.api.AXValueCreate(type, Float64Array.from(values)));
    const size = pair(Mac.kAXValueTypeCGSize, width, height);
    await this.#set('AXSize', size);
    await this.#set('AXPosition', pair(Mac.kAXValueTypeCGPoint, x, y));
    await this.#set('AXSize', size);
  }

  async actions(): Promise<(string | undefined)[]> {
    const { api } = this.pool;
    const names = await this.#copy((out) => api.AXUIElementCopyActionNames.offThread(this.ref, out));
    return itemsOf(api, names).map((name) => textOf(api, name));
  }

  /** An action that opens a menu or a dialog may not answer until that closes, so silence counts as done. */
  async perform(action: string): Promise<boolean> {
    const status = await this.pool.api.AXUIElementPerformAction.offThread(this.ref, this.pool.string(action));
    return status === Mac.kAXErrorSuccess || status === Mac.kAXErrorCannotComplete;
  }

  async #set(name: string, value: Ref): Promise<boolean> {
    return succeeded(
      await this.pool.api.AXUIElementSetAttributeValue.offThread(this.ref, this.pool.string(name), value),
    );
  }

  async #copy(ask: (out: BigUint64Array) => Promise<number>): Promise<Ref | undefined> {
    const out = new BigUint64Array(1);
    return succeeded(await ask(out)) ? this.pool.adopt(out[0]) : undefined;
  }

  async #value(ask: (out: BigUint64Array) => Promise<number>): Promise<Value> {
    return new Value(this.pool, await this.#copy(ask));
  }
}

/** An app's windows on the current Space, minimised and hidden ones too, by their numbers. */
export async function windowsOf(app: Element): Promise<Map<number, Element>> {
  const windows = new Map<number, Element>();
  for (const window of (await app.get('AXWindows')).elements()) {
    const id = await window.windowId();
    if (id) windows.set(id, window);
  }
  return windows;
}
