// The CLIPBOARD selection, as the ICCCM describes it: its owner hands the text to whoever asks.
import x11, { type Property, type XEvent } from 'x11';
import { Serial } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Clipboard } from '../../desktop/engine.ts';
import { type Connection, numbersIn } from './connection.ts';

const REPLACE = 0;
const APPEND = 2;
const ATOM = 4;
const STRING = 31;
const NEW_VALUE = 0;
const ANSWER_MS = 3000;
/** Well within one request. */
const PIECE_BYTES = 200_000;
const MAX_BYTES = 16 * 2 ** 20;
const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'text/plain', 'TEXT', 'STRING'];

export class X11Clipboard implements Clipboard {
  readonly #x: Connection;
  readonly #conversions = new Serial();
  #window: number | undefined;
  #offered = '';

  constructor(x: Connection) {
    this.#x = x;
  }

  async read(): Promise<string | undefined> {
    const utf8 = await this.#convert('UTF8_STRING');
    return utf8 ? utf8.toString() : (await this.#convert('STRING'))?.toString('latin1');
  }

  /** Password managers offer this extra format, which asks clipboard histories to leave the text out. */
  async isSecret(): Promise<boolean> {
    const [targets = Buffer.alloc(0), hint] = await Promise.all([
      this.#convert('TARGETS'),
      this.#x.atom('x-kde-passwordManagerHint'),
    ]);
    return numbersIn(targets).includes(hint);
  }

  async write(text: string): Promise<void> {
    this.#offered = text;
    this.#x.client.SetSelectionOwner(this.#ownWindow(), await this.#x.atom('CLIPBOARD'));
    await this.#x.sync();
  }

  #ownWindow(): number {
    if (this.#window !== undefined) return this.#window;
    const { client, root } = this.#x;
    this.#window = client.AllocID();
    client.CreateWindow(this.#window, root, 0, 0, 1, 1);
    client.ChangeWindowAttributes(this.#window, { eventMask: x11.eventMask.PropertyChange });
    this.#x.onEvent((event) => event.name === 'SelectionRequest' && void this.#answer(event).catch(() => undefined));
    return this.#window;
  }

  async #answer({ requestor = 0, selection, target = 0, property: named, time }: XEvent): Promise<void> {
    const { client } = this.#x;
    const [targets, ...texts] = await Promise.all(['TARGETS', ...TEXT_TARGETS].map((name) => this.#x.atom(name)));
    let property = named || target;
    if (target === targets) client.ChangeProperty(REPLACE, requestor, property, ATOM, 32, [targets, ...texts]);
    else if (texts.includes(target)) {
      const isLatin = target === STRING;
      const bytes = isLatin
        ? Buffer.from(this.#offered.replace(/[^\0-\xff]/gu, '?'), 'latin1')
        : Buffer.from(this.#offered);
      const type = target === texts[TEXT_TARGETS.indexOf('TEXT')] ? texts[0] : target;
      for (let at = 0; at === 0 || at < bytes.length; at += PIECE_BYTES)
        client.ChangeProperty(
          at === 0 ? REPLACE : APPEND,
          requestor,
          property,
          type,
          8,
          bytes.subarray(at, at + PIECE_BYTES),
        );
    } else property = 0;
    client.SendEvent(requestor, 0, 0, {
      name: 'SelectionNotify',
      type: 31,
      time,
      requestor,
      selection,
      target,
      property,
    });
    await this.#x.sync();
  }

  /** Conversions share one property, so they take turns. */
  #convert(targetName: string): Promise<Buffer | undefined> {
    return this.#conversions.run(() => this.#request(targetName));
  }

  async #request(targetName: string): Promise<Buffer | undefined> {
    const x = this.#x;
    const window = this.#ownWindow();
    const [selection, target, mailbox, incremental] = await Promise.all(
      ['CLIPBOARD', targetName, 'DA_MCP_CLIPBOARD', 'INCR'].map((name) => x.atom(name)),
    );
    const take = (): Promise<Property> =>
      x.ask((callback) => x.client.GetProperty(1, window, mailbox, 0, 0, MAX_BYTES / 4 + 1, callback));
    x.client.ConvertSelection(window, selection, target, mailbox);
    const notice = await this.#heard(
      x.nextEvent((event) => event.name === 'SelectionNotify' && event.target === target, ANSWER_MS),
    );
    if (!notice.property) return undefined;

    // A long text comes in pieces, each sent once the last has been taken.
    const nextPiece = (): Promise<XEvent | undefined> =>
      x.nextEvent(
        ({ name, wid, atom, state }) =>
          name === 'PropertyNotify' && wid === window && atom === mailbox && state === NEW_VALUE,
        ANSWER_MS,
      );
    let arrival = nextPiece();
    const { type, data } = await take();
    const pieces = type === incremental ? [] : [data];
    let size = data.length;
    while (type === incremental && pieces.at(-1)?.length !== 0 && size <= MAX_BYTES) {
      await this.#heard(arrival);
      arrival = nextPiece();
      const piece = (await take()).data;
      pieces.push(piece);
      size += piece.length;
    }
    if (size <= MAX_BYTES) return Buffer.concat(pieces);
    throw new DaError('INPUT_TOO_LARGE', `the clipboard holds more than ${MAX_BYTES} bytes`, 'Copy less.');
  }

  async #heard(awaited: Promise<XEvent | undefined>): Promise<XEvent> {
    const event = await awaited;
    if (event?.name === 'Closed') await this.#x.sync();
    if (event) return event;
    throw new DaError('TIMEOUT', "the program that holds the clipboard's text does not answer", 'Copy it again.');
  }
}
