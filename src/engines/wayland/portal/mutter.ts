// GNOME's compositor has no protocol for the clipboard or the lock keys, but tells both on the bus.
import { setTimeout as sleep } from 'node:timers/promises';
import dbus from 'dbus-native';
import { Serial } from '../../../base/async.ts';
import type { Address } from '../../linux/dbus-message.ts';
import { type Contents, readPipe, type Selection, writePipe } from '../selection.ts';
import { type Bus, variant } from './bus.ts';

const SERVICE = 'org.gnome.Mutter.RemoteDesktop';
const SESSION = `${SERVICE}.Session`;
/** A type that Mutter does not keep a copy of. */
const NOTHING = 'application/x-da-mcp-nothing';
const READ_ATTEMPTS = 400;

interface Owner {
  readonly 'mime-types'?: readonly (string | string[])[];
  readonly 'session-is-owner'?: boolean;
}

/** A session of Mutter's that is never started, so it neither sees the screen nor sends input. */
export class Mutter implements Selection {
  readonly #bus: Bus;
  readonly #session: Address;
  /** Mutter refuses a second read of the clipboard while one runs. */
  readonly #transfers = new Serial();
  #owner: Owner = {};
  #offered: { readonly contents: Contents; readonly onSent?: () => void } = { contents: new Map() };

  /** Undefined under another compositor. */
  static async find(bus: Bus): Promise<Mutter | undefined> {
    const path = await bus
      .call<string>([SERVICE, '/org/gnome/Mutter/RemoteDesktop'], `${SERVICE}.CreateSession`)
      .catch(() => undefined);
    if (!path) return undefined;
    const mutter = new Mutter(bus, [SERVICE, path]);
    await mutter.#listen();
    return mutter;
  }

  private constructor(bus: Bus, session: Address) {
    this.#bus = bus;
    this.#session = session;
  }

  isLocked(lock: 'CapsLock' | 'NumLock'): Promise<boolean> {
    return this.#bus.property(this.#session, SESSION, `${lock}State`);
  }

  async types(): Promise<readonly string[]> {
    await this.#sync();
    return this.#owner['mime-types']?.flat() ?? [];
  }

  receive(type: string): Promise<Buffer> {
    return this.#transfers.run(async () => {
      if (this.#owner['session-is-owner']) return this.#offered.contents.get(type) ?? Buffer.alloc(0);
      return readPipe(await this.#startRead(type, READ_ATTEMPTS));
    });
  }

  async offer(contents: Contents, onSent?: () => void): Promise<void> {
    const set = (options: object): Promise<void> =>
      this.#bus.call(this.#session, `${SESSION}.SetSelection`, 'a{sv}', options);
    this.#offered = { contents, onSent };
    // Left without an owner, Mutter would bring back its copy of the last contents.
    await set({ 'mime-types': variant('as', contents.size > 0 ? [...contents.keys()] : [NOTHING]) });
    if (contents.size === 0) await set({});
    // Mutter takes that copy at once, and it outlives the server.
    await this.#sync();
    await this.#transfers.run(async () => undefined);
  }

  /** A read counts as running until a moment after its pipe has closed. */
  async #startRead(type: string, attempts: number): Promise<number> {
    try {
      return await this.#bus.callForFd(this.#session, `${SESSION}.SelectionRead`, 's', type);
    } catch (error) {
      if (attempts === 0 || !(error instanceof dbus.DBusError && error.dbusName?.endsWith('LimitsExceeded')))
        throw error;
      await sleep(5);
      return this.#startRead(type, attempts - 1);
    }
  }

  /** An answer comes after all earlier signals. */
  async #sync(): Promise<void> {
    await this.isLocked('CapsLock');
  }

  async #listen(): Promise<void> {
    await this.#bus.listen(this.#session, `${SESSION}.SelectionOwnerChanged`, (owner: Owner) => {
      this.#owner = owner;
    });
    await this.#bus.listen(this.#session, `${SESSION}.SelectionTransfer`, (type: string, serial: number) => {
      const { contents, onSent } = this.#offered;
      // A reader that has left makes these calls fail.
      this.#transfers.run(() => this.#send(serial, contents.get(type))).then(onSent, () => undefined);
    });
    await this.#bus.call(this.#session, `${SESSION}.EnableClipboard`, 'a{sv}', {});
  }

  async #send(serial: number, bytes: Buffer | undefined): Promise<void> {
    await writePipe(await this.#bus.callForFd(this.#session, `${SESSION}.SelectionWrite`, 'u', serial), bytes);
    await this.#bus.call(this.#session, `${SESSION}.SelectionWriteDone`, 'ub', serial, true);
  }
}
