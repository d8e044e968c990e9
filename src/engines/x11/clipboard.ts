// The CLIPBOARD selection, as the ICCCM describes it: its owner hands the text to whoever asks.
import x11, { type Property, type XEvent } from 'x11';
import { within } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Clipboard } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';

const [REPLACE, APPEND] = [0, 2];
const [ATOM, STRING] = [4, 31];
const NEW_VALUE = 0;
const ANSWER_MS = 3000;
/** Well within one request. */
const PIECE_BYTES = 200_000;
const MOST_BYTES = 16 * 2 ** 20;
const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'text/plain', 'TEXT', 'STRING'];

export class X11Clipboard implements Clipboard {
  readonly #x: Connection;
  #window: number | undefined;
  #offered = '';

  constructor(x: Connection) {
    this.#x = x;
  }

  async read(): Promise<string | undefined> {
    const utf8 = await this.#convert('UTF8_STRING');
    return utf8 ? utf8.toString() : (await this.#convert('STRING'))?.toString('latin1');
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

  async #convert(targetName: string): Promise<Buffer | undefined> {
    const x = this.#x;
    const window = this.#ownWindow();
    const [selection, target, mailbox, incremental] = await Promise.all(
      ['CLIPBOARD', targetName, 'DA_MCP_CLIPBOARD', 'INCR'].map((name) => x.atom(name)),
    );
    const take = (): Promise<Property> =>
      x.ask((callback) => x.client.GetProperty(1, window, mailbox, 0, 0, MOST_BYTES / 4 + 1, callback));
    const after = async <T>(
      act: () => T,
      isAwaited: (event: XEvent) => boolean,
    ): Promise<[Awaited<T>, Promise<XEvent>]> => {
      const heard = this.#next(isAwaited);
      return [await act(), heard];
    };
    const [, notified] = await after(
      () => x.client.ConvertSelection(window, selection, target, mailbox),
      (event) => event.name === 'SelectionNotify' && event.target === target,
    );
    if (!(await notified).property) return undefined;

    // A long text comes in pieces, each sent once the last has been taken.
    const isPiece = ({ name, wid, atom, state }: XEvent): boolean =>
      name === 'PropertyNotify' && wid === window && atom === mailbox && state === NEW_VALUE;
    let [{ type, data }, arrived] = await after(take, isPiece);
    const pieces = type === incremental ? [] : [data];
    let size = pieces[0]?.length ?? 0;
    while (type === incremental && pieces.at(-1)?.length !== 0 && size <= MOST_BYTES) {
      await arrived;
      [{ data }, arrived] = await after(take, isPiece);
      pieces.push(data);
      size += data.length;
    }
    if (size <= MOST_BYTES) return Buffer.concat(pieces);
    throw new DaError('INPUT_TOO_LARGE', `the clipboard holds more than ${MOST_BYTES} bytes`, 'Copy less.');
  }

  #next(isAwaited: (event: XEvent) => boolean): Promise<XEvent> {
    let stopListening = (): void => undefined;
    const heard = new Promise<XEvent>((resolve) => {
      stopListening = this.#x.onEvent((event) => (event.name === 'Closed' || isAwaited(event)) && resolve(event));
    });
    const next = within(ANSWER_MS, heard).then(async (event) => {
      stopListening();
      if (event?.name === 'Closed') await this.#x.sync();
      if (event) return event;
      throw new DaError('TIMEOUT', "the program that holds the clipboard's text does not answer", 'Copy it again.');
    });
    // Nobody waits for the piece after the last.
    next.catch(() => undefined);
    return next;
  }
}
