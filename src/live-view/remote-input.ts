import { DaError } from '../base/errors.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Button, Release } from '../desktop/engine.ts';
import { parseChord, parseModifiers } from '../desktop/input/keys.ts';
import { typeableCharacters } from '../desktop/input/typing.ts';
import type { InputMessage } from './protocol.ts';

const MAX_WAITING = 1000;
const PIECE_LENGTH = 64;

/** Passes a person's input on to the desktop, in order. It bypasses the pipeline, so nothing records it. */
export class RemoteInput {
  readonly #desktop: Desktop;
  readonly #onProblem: (message: string) => void;
  readonly #waiting: InputMessage[] = [];
  readonly #buttons = new Map<Button, Release>();
  #releaseModifiers: Release | undefined;
  #work: Promise<void>;

  /** No input is sent until `start` settles. */
  constructor(desktop: Desktop, start: Promise<void>, onProblem: (message: string) => void) {
    this.#desktop = desktop;
    this.#work = start;
    this.#onProblem = onProblem;
  }

  add(message: InputMessage): void {
    // Where the desktop is slower than the person, it catches up in one step.
    const last = this.#waiting.at(-1);
    if (last?.type === 'move' && message.type === 'move') this.#waiting.splice(-1, 1, message);
    else if (this.#waiting.length >= MAX_WAITING)
      this.#onProblem('The desktop is not keeping up, so input was dropped.');
    else {
      this.#waiting.push(message);
      this.#work = this.#work.then(() => this.#sendNext());
    }
  }

  /** Settles once all input so far has been sent and nothing is held. */
  async end(): Promise<void> {
    await this.#work;
    for (const button of [...this.#buttons.keys()]) await this.#release(button).catch(() => undefined);
    await this.#dropModifiers().catch(() => undefined);
  }

  async #sendNext(): Promise<void> {
    const message = this.#waiting.shift();
    try {
      if (message) await this.#send(message);
    } catch (error) {
      this.#onProblem(`That did not reach the desktop${error instanceof DaError ? `: ${error.reason}` : ''}.`);
      if (this.#buttons.size === 0) await this.#dropModifiers().catch(() => undefined);
    }
  }

  async #send(message: InputMessage): Promise<void> {
    const pointer = await this.#desktop.need('pointer');
    switch (message.type) {
      case 'move':
        return pointer.move(message);
      case 'press':
        if (this.#buttons.has(message.button)) return;
        await pointer.move(message);
        await this.#holdModifiers(message.modifiers);
        this.#buttons.set(message.button, await pointer.press(message.button));
        return;
      case 'release':
        return this.#release(message.button);
      case 'scroll':
        await this.#holdModifiers(message.modifiers);
        await pointer.scroll(message.dx, message.dy);
        return this.#buttons.size === 0 ? this.#dropModifiers() : undefined;
      case 'key': {
        await this.#dropModifiers();
        const release = await (await this.#desktop.need('keyboard')).hold(parseChord(message.key, message.modifiers));
        return release();
      }
      case 'text':
        return this.#type(message.text);
    }
  }

  async #type(text: string): Promise<void> {
    const characters = typeableCharacters(text);
    async function* pieces(): AsyncGenerator<string> {
      for (let at = 0; at < characters.length; at += PIECE_LENGTH)
        yield characters.slice(at, at + PIECE_LENGTH).join('');
    }
    await this.#dropModifiers();
    await (await this.#desktop.need('keyboard')).type(pieces());
  }

  async #release(button: Button): Promise<void> {
    const release = this.#buttons.get(button);
    this.#buttons.delete(button);
    await release?.();
    if (this.#buttons.size === 0) await this.#dropModifiers();
  }

  /** An engine holds one set of keys at a time. */
  async #holdModifiers(names: readonly string[]): Promise<void> {
    if (names.length === 0 || this.#releaseModifiers) return;
    this.#releaseModifiers = await (await this.#desktop.need('keyboard')).hold(parseModifiers(names));
  }

  async #dropModifiers(): Promise<void> {
    const release = this.#releaseModifiers;
    this.#releaseModifiers = undefined;
    await release?.();
  }
}
