import { closeSync, readSync } from 'node:fs';
import type { Connection } from './connection.ts';

export const DEVICES = { pointer: 1, keyboard: 2 } as const;

/** The user's pointer and keyboard, as any program sees them. */
export class Seat {
  readonly id: number;
  devices = 0;
  /** In XKB's text format, ended by a zero. A new object each time that the compositor announces one. */
  keymap: Buffer | undefined;

  constructor(wayland: Connection) {
    const keymap = (_format: number, fd: number, size: number): void => {
      this.keymap = Buffer.alloc(size + 1);
      readSync(fd, this.keymap, 0, size, 0);
      closeSync(fd);
    };
    const seat = wayland.bind('wl_seat', {
      capabilities: (devices) => {
        if (devices & ~this.devices & DEVICES.keyboard) seat.get_keyboard(wayland.create('wl_keyboard', { keymap }).id);
        this.devices = devices;
      },
    });
    this.id = seat.id;
  }
}
