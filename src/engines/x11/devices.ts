// Hears the person's own keyboards and pointers through XInput 2. XTEST has devices of its own, which we do not listen
// to, so synthetic input, ours included, causes no event here.

import type { Extensions, XEvent } from 'x11';
import { keysymsOfKey } from '../linux/keysyms.ts';
import { type Connection, unlessRefused } from './connection.ts';
import { Keymap } from './keymap.ts';

const ALL_DEVICES = 0;
const SLAVE_POINTER = 3;
const SLAVE_KEYBOARD = 4;
const SYNTHETIC_DEVICE = /XTEST|dotool/i;
const PRESS_EVENTS = [
  'RawKeyPress',
  'RawKeyRelease',
  'RawButtonPress',
  'RawButtonRelease',
  'RawTouchBegin',
  'RawTouchEnd',
];
/** A desk that shakes moves a mouse by less than this many of its units within the time. */
const MIN_TRAVEL = 8;
const TRAVEL_MS = 250;
/** A mouse reports up to a thousand moves a second. After one that counts, we ask for none for this long. */
const MOTION_REST_MS = 30;
/** A key or a button that is down for longer is stuck, or has something lying on it. */
const MAX_HOLD_MS = 10_000;
const RESET_SPREAD_MS = 10;
/** This many keys in quick succession count as typing. Fewer may only be the answer to a client's prompt. */
const MIN_TEXT_KEYS = 3;
const MAX_TEXT_GAP_MS = 2000;

/** When the person last used a real device, and which keys they hold. It keeps no record of what they type. */
export class Devices {
  readonly #x: Connection;
  readonly #input: Extensions['xinput'];
  /** When each key and button that is down was pressed. */
  readonly #keysDown = new Map<number, number>();
  readonly #buttonsDown = new Map<number, number>();
  readonly #keyListeners = new Set<(keysDown: readonly number[]) => void>();
  #ids: number[] = [];
  #enterKeys: readonly number[] = [];
  #modifierKeys: readonly number[] = [];
  #lastInput = Number.NEGATIVE_INFINITY;
  #lastKey = Number.NEGATIVE_INFINITY;
  #keysInRun = 0;
  #travel = { since: 0, amount: 0 };
  #motionRest: NodeJS.Timeout | undefined;

  /** Undefined if the server lacks XInput 2. */
  static async listen(x: Connection, xkb: Extensions['xkb'] | undefined): Promise<Devices | undefined> {
    const input = await x.extension('xinput');
    if (!input?.xi2) return undefined;
    const devices = new Devices(x, input);
    await devices.#findDevices();
    await Promise.all([devices.#recallLastInput(), xkb && devices.#learnKeys(xkb)]);
    return devices;
  }

  private constructor(x: Connection, input: Extensions['xinput']) {
    this.#x = x;
    this.#input = input;
    x.onEvent((event) => this.#hear(event));
    input.XISelectEvents(x.root, [{ deviceId: ALL_DEVICES, mask: ['HierarchyChanged'] }]);
  }

  get idleMs(): number {
    const now = performance.now();
    const lastPress = Math.max(...this.#keysDown.values(), ...this.#buttonsDown.values());
    return now - lastPress < MAX_HOLD_MS ? 0 : now - this.#lastInput;
  }

  get isMidText(): boolean {
    return this.#keysInRun >= MIN_TEXT_KEYS && performance.now() - this.#lastKey < MAX_TEXT_GAP_MS;
  }

  /** Calls back after each key press. */
  onKeys(listener: (keysDown: readonly number[]) => void): () => void {
    this.#keyListeners.add(listener);
    return () => this.#keyListeners.delete(listener);
  }

  async #findDevices(): Promise<void> {
    const all = await this.#x.ask<{ deviceId: number; use: number; name: string }[]>((callback) =>
      this.#input.XIQueryDevice(ALL_DEVICES, callback),
    );
    // A device that is unplugged may never report its releases.
    this.#keysDown.clear();
    this.#ids = all
      .filter(({ use, name }) => (use === SLAVE_POINTER || use === SLAVE_KEYBOARD) && !SYNTHETIC_DEVICE.test(name))
      .map(({ deviceId }) => deviceId);
    this.#select([...PRESS_EVENTS, 'RawMotion']);
  }

  #select(mask: readonly string[]): void {
    if (!this.#x.isAlive) return;
    // Each device has its own request, so that one which has just been unplugged does not fail the others.
    for (const deviceId of this.#ids) this.#input.XISelectEvents(this.#x.root, [{ deviceId, mask }]);
  }

  /** The server counts each device's idle time, which tells of the input from before we listened. */
  async #recallLastInput(): Promise<void> {
    const x = this.#x;
    const sync = await x.extension('sync');
    if (!sync) return;
    const counters = await x.ask<{ counter: number; name: string }[]>((callback) => sync.ListSystemCounters(callback));
    const idleTimes = await Promise.all(
      counters
        .filter(({ name }) => this.#ids.some((id) => name === `DEVICEIDLETIME ${id}`))
        .map(({ counter }) => x.ask<number>((callback) => sync.QueryCounter(counter, callback)).catch(unlessRefused)),
    );
    const known = idleTimes.filter((ms) => ms !== undefined);
    // The server's start, and a player that keeps the screen awake, reset all devices at once. A person uses one.
    if (known.length > 1 && Math.max(...known) - Math.min(...known) < RESET_SPREAD_MS) return;
    this.#lastInput = Math.max(this.#lastInput, performance.now() - Math.min(...known));
  }

  async #learnKeys(xkb: Extensions['xkb']): Promise<void> {
    const keymap = await Keymap.read(this.#x, xkb);
    this.#enterKeys = keymap.keycodesOf([...keysymsOfKey({ name: 'Enter' }), ...keysymsOfKey({ name: 'NumpadEnter' })]);
    this.#modifierKeys = keymap.modifierKeys.flat();
  }

  #hear({ name, detail = 0, rawValuators = {} }: XEvent): void {
    if (name === 'XIHierarchyChanged') return void this.#findDevices().catch(() => undefined);
    if (!name?.startsWith('XIRaw')) return;
    if (name === 'XIRawMotion' && !this.#isDeliberate(rawValuators)) return;
    this.#lastInput = performance.now();
    if (name === 'XIRawKeyPress') this.#notePress(detail);
    else if (name === 'XIRawKeyRelease') this.#keysDown.delete(detail);
    else if (name === 'XIRawButtonRelease') this.#buttonsDown.delete(detail);
    else if (name === 'XIRawButtonPress') {
      this.#buttonsDown.set(detail, this.#lastInput);
      this.#keysInRun = 0;
    }
  }

  #notePress(keycode: number): void {
    if (this.#enterKeys.includes(keycode) || this.#lastInput - this.#lastKey > MAX_TEXT_GAP_MS) this.#keysInRun = 0;
    if (!this.#enterKeys.includes(keycode) && !this.#modifierKeys.includes(keycode)) this.#keysInRun++;
    this.#lastKey = this.#lastInput;
    this.#keysDown.set(keycode, this.#lastInput);
    for (const listener of this.#keyListeners) listener([...this.#keysDown.keys()]);
  }

  /** A tablet or a remote viewer reports places and not steps, so each of its moves counts. */
  #isDeliberate(axes: Readonly<Record<number, number>>): boolean {
    const now = performance.now();
    if (now - this.#travel.since > TRAVEL_MS) this.#travel = { since: now, amount: 0 };
    for (const value of Object.values(axes)) this.#travel.amount += Math.abs(value);
    if (this.#travel.amount < MIN_TRAVEL) return false;
    if (this.#motionRest) return true;
    this.#select(PRESS_EVENTS);
    this.#motionRest = setTimeout(() => {
      this.#motionRest = undefined;
      this.#select([...PRESS_EVENTS, 'RawMotion']);
    }, MOTION_REST_MS).unref();
    return true;
  }
}
