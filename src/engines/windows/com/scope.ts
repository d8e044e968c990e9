// A series of COM calls, which owns all that it receives until it ends.
import { STRUCTS } from '../structs.ts';
import type { Handle, Method, ParameterList, Win32 } from '../win32.ts';
import { Ole } from './constants.ts';
import { GUIDS, INTERFACES } from './interfaces.ts';
import { integersVariant, takeText, takeValue, type Value, variantOf } from './variants.ts';

type Interfaces = typeof INTERFACES;
export type InterfaceName = keyof Interfaces;
export type MethodName<Name extends InterfaceName> = keyof Interfaces[Name];
type ArgumentsOf<Entry> = Entry extends readonly [number, infer List] ? ParameterList<List> : never;
type Arguments<Name extends InterfaceName, Chosen extends MethodName<Name>> = ArgumentsOf<Interfaces[Name][Chosen]>;
/** Makes a call that writes its result to `out`, and gives its status. */
type Request = (out: Buffer) => number | Promise<number>;

export interface Ref<Name extends InterfaceName> {
  readonly name: Name;
  readonly address: bigint;
}

/** The other program did not answer in time. */
export class NoAnswerError extends Error {}

const NO_ANSWER_STATUSES: readonly number[] = [
  Ole.UIA_E_TIMEOUT,
  Ole.RPC_E_CALL_REJECTED,
  Ole.RPC_E_SERVERCALL_RETRYLATER,
];

/** A GUID as it lies in memory, where the first three parts have their low byte first. */
export function guid(name: keyof typeof GUIDS): Buffer {
  const parts = GUIDS[name].split('-').map((part) => Buffer.from(part, 'hex'));
  return Buffer.concat(parts.map((part, index) => (index < 3 ? part.reverse() : part)));
}

export class ComScope {
  readonly api: Win32;
  /** Nobody waits for the outcome any more, so no further call is made. An action must not happen late. */
  isAbandoned = false;
  /** An action has been sent. Its call may last for as long as a dialog that it opens. */
  hasActed = false;
  /** A request for elements has failed, so what was read is not the whole tree. */
  hasLostElements = false;
  readonly #objects: bigint[] = [];
  readonly #variants: Buffer[] = [];
  readonly #undoing: (() => Promise<number>)[] = [];

  constructor(api: Win32) {
    this.api = api;
  }

  /** Waits, off the event loop, for something that reaches the other program. */
  async wait<T>(call: () => Promise<T>): Promise<T> {
    if (this.isAbandoned) throw new NoAnswerError();
    return call();
  }

  act<T>(call: () => Promise<T>): Promise<T> {
    this.hasActed ||= !this.isAbandoned;
    return this.wait(call);
  }

  call<Name extends InterfaceName, Chosen extends MethodName<Name>>(
    object: Ref<Name>,
    method: Chosen,
    ...args: Arguments<Name, Chosen>
  ): Promise<number> {
    return this.wait(() => this.#methodOf(object, method).pooled(object.address, ...args));
  }

  /** Calls on this thread. It is for what a cache answers, which never waits for another program. */
  callSync<Name extends InterfaceName, Chosen extends MethodName<Name>>(
    object: Ref<Name>,
    method: Chosen,
    ...args: Arguments<Name, Chosen>
  ): number {
    return this.#methodOf(object, method).sync(object.address, ...args);
  }

  /** This call is made even if the scope is abandoned. */
  undoAtEnd<Name extends InterfaceName>(object: Ref<Name>, method: MethodName<Name>): void {
    this.#undoing.push(() => this.#methodOf(object, method).pooled(object.address));
  }

  adopt<Name extends InterfaceName>(name: Name, address: bigint): Ref<Name> | undefined {
    if (!address) return undefined;
    this.#objects.push(address);
    return { name, address };
  }

  /** What a request wrote, or zeros if it failed. */
  async receive(request: Request, size: number = STRUCTS.VARIANT.size): Promise<Buffer> {
    const out = Buffer.alloc(size);
    const status = await request(out);
    if (NO_ANSWER_STATUSES.includes(status)) throw new NoAnswerError();
    return status < 0 ? out.fill(0) : out;
  }

  async object<Name extends InterfaceName>(name: Name, request: Request): Promise<Ref<Name> | undefined> {
    return this.adopt(name, (await this.receive(request)).readBigUInt64LE());
  }

  async integer(request: Request): Promise<number> {
    return (await this.receive(request)).readInt32LE();
  }

  async text(request: Request): Promise<string> {
    return takeText(this.api, (await this.receive(request)).readBigUInt64LE());
  }

  async value(request: Request): Promise<Value> {
    return takeValue(this.api, await this.receive(request));
  }

  string(text: string): Handle {
    const string = this.api.SysAllocStringLen(text, text.length);
    this.#variants.push(variantOf(Ole.VT_BSTR, string));
    return string;
  }

  variant(value: boolean | string | readonly number[]): Buffer {
    if (typeof value === 'boolean') return variantOf(Ole.VT_BOOL, value ? -1 : 0);
    if (typeof value === 'string') return variantOf(Ole.VT_BSTR, this.string(value));
    const variant = integersVariant(this.api, value);
    this.#variants.push(variant);
    return Buffer.from(variant);
  }

  /** The last release of another program's object is a call to that program too. */
  async end(): Promise<void> {
    for (const undo of this.#undoing.splice(0)) await undo();
    for (const variant of this.#variants.splice(0)) this.api.VariantClear(variant);
    for (const address of this.#objects.splice(0).reverse())
      await this.#methodOf({ name: 'IUnknown', address }, 'Release').pooled(address);
  }

  /** Ends a scope whose objects belong to this thread. */
  releaseSync(): void {
    for (const address of this.#objects.splice(0).reverse()) this.callSync({ name: 'IUnknown', address }, 'Release');
  }

  #methodOf<Name extends InterfaceName>({ name, address }: Ref<Name>, method: MethodName<Name>): Method {
    const [slot, parameters] = INTERFACES[name][method] as readonly [number, string];
    return this.api.methodOf(address, slot, parameters);
  }
}
