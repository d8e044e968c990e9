// Watches the person through raw input. A keyboard hook would do too, but it delays every key while this thread is busy.
import { DaError } from '../../base/errors.ts';
import { parseChord } from '../../desktop/input/keys.ts';
import type { Person } from '../../desktop/person.ts';
import { Handles, Win } from './constants.ts';
import type { Input } from './input.ts';
import { MessageWindow } from './message-window.ts';
import { listenToDevice, type RawEvent, readRawEvent } from './raw-input.ts';
import { STRUCTS, Struct } from './structs.ts';
import { keysFor, NAMED_KEYS } from './virtual-keys.ts';
import type { Handle, Win32 } from './win32.ts';

/** A desk that shakes moves a mouse by fewer counts than this within `MOTION_SPAN_MS`. */
const MIN_MOTION = 8;
const MOTION_SPAN_MS = 250;
/** A virtual machine or a remote desktop reports our own move back as a device's within this time. */
const ECHO_MS = 150;
/** A held key repeats within this time. After a longer quiet its release went unseen, as on the secure desktop. */
const MAX_KEY_REPEAT_MS = 2000;
const TRAY_MESSAGE = Win.WM_APP;
const MAX_TOOLTIP_LENGTH = 127;

/** RegisterHotKey's flag for each modifier, and the key that tells whether it is down on either side. */
const HOTKEY_MODIFIERS = [
  { key: NAMED_KEYS.Control, flag: Win.MOD_CONTROL, eitherSide: Win.VK_CONTROL },
  { key: NAMED_KEYS.Alt, flag: Win.MOD_ALT, eitherSide: Win.VK_MENU },
  { key: NAMED_KEYS.Shift, flag: Win.MOD_SHIFT, eitherSide: Win.VK_SHIFT },
  { key: NAMED_KEYS.Meta, flag: Win.MOD_WIN, eitherSide: Win.VK_LWIN },
];

interface Hotkey {
  /** Its modifiers and then its key, as raw input names them. */
  readonly keys: readonly number[];
  readonly onPress: () => void;
}

export class WindowsPerson implements Person {
  readonly #api: Win32;
  readonly #input: Input;
  readonly #window: MessageWindow;
  readonly #hotkeys = new Map<number, Hotkey>();
  readonly #trayIcons = new Map<number, { readonly data: Buffer; readonly onStop: () => void }>();
  /** The keys that the person holds. */
  readonly #down = new Set<number>();
  readonly #hearsKeyboard: boolean;
  #lastId = 0;
  #lastInputAt: number;
  #isMidText = false;
  #motion = { since: 0, distance: 0 };

  constructor(api: Win32, input: Input) {
    this.#api = api;
    this.#input = input;
    this.#window = new MessageWindow(api, (...message) => this.#onMessage(...message));
    this.#hearsKeyboard = listenToDevice(api, this.#window.id, 'keyboard');
    for (const kind of ['mouse', 'touchpad', 'touchScreen'] as const) listenToDevice(api, this.#window.id, kind);
    // For the time before now, Windows knows only when there was input of any kind.
    const last = new Struct('LASTINPUTINFO', { cbSize: STRUCTS.LASTINPUTINFO.size });
    this.#lastInputAt = api.GetLastInputInfo(last.bytes)
      ? performance.now() - ((api.GetTickCount() - last.int('dwTime')) >>> 0)
      : -Infinity;
  }

  async idleMs(): Promise<number> {
    this.#window.readMessages();
    return performance.now() - this.#lastInputAt;
  }

  isMidText(): boolean {
    return this.#isMidText;
  }

  async watchHotkey(chord: string, onPress: () => void): Promise<() => void> {
    const api = this.#api;
    const keys = parseChord(chord).flatMap((key) => keysFor(api, api.GetKeyboardLayout(0), key) ?? []);
    const modifiers = HOTKEY_MODIFIERS.filter(({ key }) => keys.includes(key));
    const key = keys[keys.length - 1] & 0xff;
    const id = ++this.#lastId;
    this.#hotkeys.set(id, { keys: [...modifiers.map(({ eitherSide }) => eitherSide), key], onPress });
    // Only one program can register a chord. That keeps it from the window in front, and works above an elevated one.
    // Every other server hears it through raw input.
    const flags = modifiers.reduce((all, { flag }) => all | flag, 0);
    if (!api.RegisterHotKey(this.#window.id, id, flags, key) && !this.#hearsKeyboard)
      throw new DaError('UNSUPPORTED', `Windows does not report ${chord}`, 'Stop an agent with `da-mcp stop`.');
    return () => {
      this.#hotkeys.delete(id);
      api.UnregisterHotKey(this.#window.id, id);
    };
  }

  /** A notification would cover a corner of the screen, so this is a tray icon. A double click on it asks to stop. */
  async showNotice(text: string, onStop: () => void): Promise<() => Promise<void>> {
    const api = this.#api;
    const id = ++this.#lastId;
    const icon = api.LoadIconW(api.GetModuleHandleW(null), 1) || api.LoadIconW(0, Handles.IDI_INFORMATION);
    const { bytes: data } = new Struct('NOTIFYICONDATAW', {
      cbSize: STRUCTS.NOTIFYICONDATAW.size,
      hWnd: BigInt(this.#window.id),
      uID: id,
      uFlags: Win.NIF_ICON | Win.NIF_TIP | Win.NIF_MESSAGE,
      uCallbackMessage: TRAY_MESSAGE,
      hIcon: BigInt(icon),
    });
    data.write(text.slice(0, MAX_TOOLTIP_LENGTH), STRUCTS.NOTIFYICONDATAW.szTip, 'utf16le');
    if (!(await api.pooled.Shell_NotifyIconW(Win.NIM_ADD, data)))
      throw new DaError('UNSUPPORTED', 'the taskbar took no tray icon', 'Check that Explorer is running.');
    this.#trayIcons.set(id, { data, onStop });
    return () => this.#removeTrayIcon(id);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#trayIcons.keys()].map((id) => this.#removeTrayIcon(id)));
    this.#window.close();
  }

  async #removeTrayIcon(id: number): Promise<void> {
    const icon = this.#trayIcons.get(id);
    this.#trayIcons.delete(id);
    if (icon) await this.#api.pooled.Shell_NotifyIconW(Win.NIM_DELETE, icon.data);
  }

  /** This runs inside a call into Windows, so the listeners are called after it. */
  #onMessage(message: number, first: Handle, second: Handle): void {
    let listener: (() => void) | undefined;
    if (message === Win.WM_HOTKEY) listener = this.#hotkeys.get(Number(first))?.onPress;
    if (message === TRAY_MESSAGE && second === Win.WM_LBUTTONDBLCLK)
      listener = this.#trayIcons.get(Number(first))?.onStop;
    const event = message === Win.WM_INPUT ? readRawEvent(this.#api, second) : undefined;
    if (event) this.#onDeviceEvent(event);
    if (event?.kind === 'key' && event.isDown)
      listener = [...this.#hotkeys.values()].find(
        ({ keys }) => keys.at(-1) === event.key && keys.every((key) => this.#down.has(key)),
      )?.onPress;
    if (listener) queueMicrotask(listener);
  }

  #onDeviceEvent(event: RawEvent): void {
    const now = performance.now();
    if (event.kind === 'motion') {
      if (now - this.#input.lastSentAt < ECHO_MS) return;
      if (now - this.#motion.since > MOTION_SPAN_MS) this.#motion = { since: now, distance: 0 };
      this.#motion.distance += event.distance;
      if (this.#motion.distance < MIN_MOTION) return;
    }
    if (now - this.#lastInputAt > MAX_KEY_REPEAT_MS) this.#down.clear();
    this.#lastInputAt = now;
    if (event.kind !== 'key') this.#isMidText = false;
    else if (!event.isDown) this.#down.delete(event.key);
    else {
      this.#down.add(event.key);
      this.#isMidText = event.key !== Win.VK_RETURN;
    }
  }
}
