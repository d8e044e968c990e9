import { closeSync, writeSync } from 'node:fs';
import type { Keyboard, Release, Windows } from '../../../desktop/engine.ts';
import type { Key } from '../../../desktop/input/keys.ts';
import { keysymsOfCharacter, keysymsOfKey } from '../../linux/keysyms.ts';
import { isChromium } from '../../linux/processes.ts';
import type { Remote } from '../client/connection.ts';
import { memoryFile } from '../client/libc.ts';
import type { Compositor } from '../compositor.ts';
import { onDemand, timestamp } from '../device.ts';
import { catchUp } from '../input.ts';
import type { Selection } from '../selection.ts';
import { typePieces } from '../typing.ts';
import { isOnUsKeyboard, keymapText, MAX_EXTRAS, modifierMask, type Stroke, strokeFor } from './keymap.ts';

const XKB_TEXT_FORMAT = 1;
/** This many characters fit both the keymap and a program's queue. */
const BURST = 128;

type Device = Remote<'zwp_virtual_keyboard_v1'>;

/** A keyboard of its own, with its own layout and lock keys, so the user's are neither touched nor in the way. */
export class VirtualKeyboard implements Keyboard {
  readonly #compositor: Compositor;
  readonly #windows: Windows | undefined;
  readonly #selection: Selection | undefined;
  readonly #device: () => Promise<Device>;
  #extras: readonly number[] = [];
  /** The seat's keymap when we last typed. Once that changes, sway may have replaced ours with the user's. */
  #seenKeymap: Buffer | undefined;
  #down: Stroke = { codes: [], group: 0 };

  constructor(compositor: Compositor, windows: Windows | undefined, selection: Selection | undefined) {
    const { wayland, seat } = compositor;
    this.#compositor = compositor;
    this.#windows = windows;
    this.#selection = selection;
    this.#device = onDemand(compositor, 'keyboard', async () => {
      const manager = wayland.bind('zwp_virtual_keyboard_manager_v1');
      const device = wayland.create('zwp_virtual_keyboard_v1');
      manager.create_virtual_keyboard(seat.id, device.id);
      await this.#upload(device);
      return device;
    });
  }

  async hold(keys: readonly Key[]): Promise<Release> {
    const device = await this.#device();
    const strokes = await this.#strokesFor(
      device,
      keys.map((key) => keysymsOfKey(key)[0]),
    );
    const codes = [...new Set(strokes.flatMap((stroke) => stroke.codes))];
    this.#setDown(device, { codes, group: strokes.at(-1)?.group ?? 0 });
    await this.#compositor.wayland.sync();
    return () => this.#releaseAll(device);
  }

  async type(pieces: AsyncIterable<string>): Promise<void> {
    const device = await this.#device();
    return typePieces(
      {
        socketPath: this.#compositor.wayland.path,
        inputMethods: this.#compositor.inputMethods,
        keyboard: this,
        windows: this.#windows,
        selection: this.#selection,
        burst: BURST,
        // Chromium drops a key whose character needs two UTF-16 units, as emoji do.
        hasKey: (character, target) => character.length === 1 || !isChromium(target?.pid),
        press: async (characters) => {
          const keysyms = characters.map((character) => keysymsOfCharacter(character)[0]);
          for (const { codes, group } of await this.#strokesFor(device, keysyms)) {
            this.#setDown(device, { codes, group });
            this.#setDown(device, { codes: codes.slice(0, -1), group });
          }
          await this.#releaseAll(device);
        },
      },
      pieces,
    );
  }

  async #strokesFor(device: Device, keysyms: readonly number[]): Promise<Stroke[]> {
    const { wayland, seat } = this.#compositor;
    await wayland.sync();
    const wanted = keysyms.filter((keysym) => !isOnUsKeyboard(keysym));
    let extras = [...new Set([...this.#extras, ...wanted])];
    const isGrowing = extras.length > this.#extras.length;
    if (extras.length > MAX_EXTRAS) {
      // An X11 program looks a key up only when it gets to the event.
      await catchUp((await this.#windows?.list())?.find(({ isFocused }) => isFocused)?.pid);
      extras = [...new Set(wanted)];
    }
    if (isGrowing) this.#extras = extras;
    if (isGrowing || seat.keymap !== this.#seenKeymap) await this.#upload(device);
    return keysyms.flatMap((keysym) => strokeFor(keysym, this.#extras) ?? []);
  }

  async #upload(device: Device): Promise<void> {
    const fd = memoryFile();
    try {
      device.keymap(XKB_TEXT_FORMAT, fd, writeSync(fd, keymapText(this.#extras)));
      await this.#compositor.wayland.sync();
    } finally {
      closeSync(fd);
    }
  }

  async #releaseAll(device: Device): Promise<void> {
    this.#setDown(device, { codes: [], group: 0 });
    await this.#compositor.wayland.sync();
    this.#seenKeymap = this.#compositor.seat.keymap;
  }

  /** The compositor derives no state from a virtual keyboard's keys, so each change is announced. */
  #setDown(device: Device, wanted: Stroke): void {
    const become = (codes: readonly number[], group: number): void => {
      if (modifierMask(codes) !== modifierMask(this.#down.codes) || group !== this.#down.group)
        device.modifiers(modifierMask(codes), 0, 0, group);
      this.#down = { codes, group };
    };
    for (const code of this.#down.codes.toReversed()) {
      if (wanted.codes.includes(code)) continue;
      device.key(timestamp(), code, 0);
      become(
        this.#down.codes.filter((other) => other !== code),
        this.#down.group,
      );
    }
    become(this.#down.codes, wanted.group);
    for (const code of wanted.codes) {
      if (this.#down.codes.includes(code)) continue;
      device.key(timestamp(), code, 1);
      become([...this.#down.codes, code], wanted.group);
    }
  }
}
