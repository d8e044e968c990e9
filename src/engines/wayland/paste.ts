// Text that no key can carry goes through the clipboard, which then gets its contents back.
import { within } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import type { Keyboard, WindowInfo } from '../../desktop/engine.ts';
import { parseChord } from '../../desktop/input/keys.ts';
import { isBusy } from '../linux/processes.ts';
import { settle } from './input.ts';
import { type Contents, SECRET_TYPE, type Selection, textContents } from './selection.ts';

/** These paste on Ctrl+Shift+V. */
const TERMINALS =
  /term(inal|inator)?\b|console|konsole|kgx|ptyxis|tilix|foot|kitty|alacritty|ghostty|guake|yakuake|blackbox/i;
/** What X11 programs list beside their real types. */
const NOT_CONTENT = /^(TARGETS|TIMESTAMP|MULTIPLE|SAVE_TARGETS|DELETE|INSERT_\w+)$/;
const SECRET_MARK = [SECRET_TYPE, Buffer.from('secret')] as const;
const PASTE_LIMIT_MS = 5000;
const MAX_ROUNDS = 5;

export class Paster {
  readonly #selection: Selection;
  readonly #keyboard: Keyboard;
  readonly #target: WindowInfo | undefined;
  #borrowed: Contents | undefined;

  constructor(selection: Selection, keyboard: Keyboard, target: WindowInfo | undefined) {
    this.#selection = selection;
    this.#keyboard = keyboard;
    this.#target = target;
  }

  async paste(text: string): Promise<void> {
    this.#borrowed ??= await this.#contents();
    let sent = 0;
    let onSent = (): void => undefined;
    const untilQuiet = async (): Promise<void> => {
      for (let seen = -1; seen < sent; await settle(this.#target?.pid)) seen = sent;
    };
    await this.#selection.offer(new Map([...textContents(text), SECRET_MARK]), () => {
      sent++;
      onSent();
    });
    // A clipboard manager reads at once, which must not pass for the paste.
    await untilQuiet();
    const taken = new Promise<true>((resolve) => {
      onSent = () => resolve(true);
    });
    const chord = TERMINALS.test(this.#target?.app ?? '') ? 'Ctrl+Shift+V' : 'Ctrl+V';
    await (await this.#keyboard.hold(parseChord(chord)))();
    for (let round = 1; !(await within(PASTE_LIMIT_MS, taken)); round++) {
      // A busy program has yet to get to the keys, and would then paste the user's own clipboard.
      if (round < MAX_ROUNDS && this.#target?.pid && isBusy(this.#target.pid)) continue;
      throw new DaError(
        'UNSUPPORTED',
        `no key here types some of the text, and ${this.#target ? quote(this.#target.title) : 'the program'} did not take it by ${chord}`,
        'Check what has arrived, and that a text field has the focus.',
      );
    }
    // The program may read again, and a key would overtake text that it has not inserted yet.
    await untilQuiet();
  }

  async giveBack(): Promise<void> {
    if (this.#borrowed) await this.#selection.offer(this.#borrowed);
  }

  async #contents(): Promise<Contents> {
    const contents = new Map<string, Buffer>();
    for (const type of await this.#selection.types())
      if (!NOT_CONTENT.test(type)) contents.set(type, await this.#selection.receive(type));
    return contents;
  }
}

/** Cuts text into what keys type and what is pasted. A paste is slow, so one takes all it can of a line. */
export function runsOf(text: string, hasKey: (character: string) => boolean): { text: string; isPasted: boolean }[] {
  return text
    .split(/([\n\t])/)
    .flatMap((line) => {
      const characters = [...line];
      const lacksKey = (character: string): boolean => !hasKey(character);
      const start = characters.findIndex(lacksKey);
      if (start < 0) return { text: line, isPasted: false };
      const end = characters.findLastIndex(lacksKey) + 1;
      return [
        { text: characters.slice(0, start).join(''), isPasted: false },
        { text: characters.slice(start, end).join(''), isPasted: true },
        { text: characters.slice(end).join(''), isPasted: false },
      ];
    })
    .filter((run) => run.text !== '');
}
