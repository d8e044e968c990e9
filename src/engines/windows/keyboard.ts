import { DaError, quote } from '../../base/errors.ts';
import type { Keyboard, Release } from '../../desktop/engine.ts';
import type { Key } from '../../desktop/input/keys.ts';
import type { Access } from './access.ts';
import { Win } from './constants.ts';
import { type Input, unicodeEvents } from './input.ts';
import { focusIn } from './input-queue.ts';
import { sendMessage } from './messages.ts';
import { pidOf, programName } from './processes.ts';
import { toWide } from './structs.ts';
import { classOf } from './surfaces.ts';
import { chordsFor, keysFor, NAMED_KEYS } from './virtual-keys.ts';
import type { Handle, Win32 } from './win32.ts';

const CONTROL_CHARACTERS: Partial<Record<string, number>> = { '\n': NAMED_KEYS.Enter, '\t': NAMED_KEYS.Tab };
/** The editor of Windows 11's Notepad. It repeats and drops characters that come quickly, even 20 ms apart. */
const BURST_DROPPING_CLASS = 'RichEditD2DPT';
/** Viewers of other machines that pass on scan codes, and ignore Unicode events, which have none. */
const SCAN_CODE_PROGRAMS =
  /^(.*vnc.*viewer.*|tvnviewer|virtualboxvm|vmware.*|vmplayer|vmrc|vmconnect|qemu-system-.*|remote-viewer|virt-viewer)$/i;
const CATCH_UP_MS = 1000;

/** The window in front, whose layout may differ from ours. */
interface Target {
  readonly window: Handle;
  readonly layout: Handle;
}

export class WindowsKeyboard implements Keyboard {
  readonly #api: Win32;
  readonly #access: Access;
  readonly #input: Input;

  constructor(api: Win32, access: Access, input: Input) {
    this.#api = api;
    this.#access = access;
    this.#input = input;
  }

  async hold(keys: readonly Key[]): Promise<Release> {
    const { layout } = this.#target();
    const lacking = keys.find((key) => !keysFor(this.#api, layout, key));
    if (lacking && 'character' in lacking) {
      if (keys.length > 1)
        throw new DaError(
          'UNSUPPORTED',
          `the keyboard layout has no key ${quote(lacking.character)}`,
          'Switch to a layout that has it.',
        );
      await this.#typePiece(lacking.character, false);
      return async () => undefined;
    }
    const release = this.#input.hold(
      [...new Set(keys.flatMap((key) => keysFor(this.#api, layout, key) ?? []))],
      layout,
    );
    return async () => release();
  }

  async type(pieces: AsyncIterable<string>): Promise<void> {
    let hasTyped = false;
    for await (const piece of pieces) {
      await this.#typePiece(piece, hasTyped);
      hasTyped = true;
    }
  }

  #target(): Target {
    const window = this.#api.GetForegroundWindow();
    this.#access.checkInput(window);
    const thread = this.#api.GetWindowThreadProcessId(window, null);
    return { window, layout: this.#api.GetKeyboardLayout(thread) };
  }

  async #typePiece(piece: string, hasTyped: boolean): Promise<void> {
    const { window } = this.#target();
    // A message would overtake earlier clicks and keys, which may also be about to move the focus.
    if (!hasTyped) await this.#input.queue.drained(CATCH_UP_MS);
    const target = this.#target();
    if (window && target.window !== window)
      throw new DaError(
        'INTERRUPTED',
        'another window took the focus, so nothing was typed',
        'Look at the desktop before you go on.',
      );
    const editor = this.#focusedEditor(target);
    if (editor) return this.#insert(editor, piece);
    this.#input.sendAlone(this.#eventsFor(piece, target, hasTyped));
    // A queue that is never emptied starts to drop what is added.
    await this.#input.queue.drained(CATCH_UP_MS);
  }

  #eventsFor(piece: string, { window, layout }: Target, hasTyped: boolean): Buffer[] {
    const program = programName(this.#api, pidOf(this.#api, window));
    const needsScanCodes = SCAN_CODE_PROGRAMS.test(program);
    return [...piece].flatMap((character) => {
      const key = CONTROL_CHARACTERS[character];
      if (key) return this.#input.tap([key], layout);
      if (!needsScanCodes) return unicodeEvents(character);
      const chords = chordsFor(this.#api, layout, character);
      if (chords) return chords.flatMap((chord) => this.#input.tap(chord, layout));
      throw new DaError(
        'UNSUPPORTED',
        `${program} takes only real keys, and the keyboard layout lacks a character of the text, so ${hasTyped ? 'only its start' : 'nothing'} was typed`,
        'Switch to a layout that has it, or paste the text.',
        { hasActed: hasTyped },
      );
    });
  }

  /** The focused control, if it is an editor that must be given its text as a message. */
  #focusedEditor({ window }: Target): number | undefined {
    const { control: focus, isInMenu } = focusIn(this.#api, window);
    if (isInMenu || classOf(this.#api, focus) !== BURST_DROPPING_CLASS) return undefined;
    const style = this.#api.GetWindowLongW(focus, Win.GWL_STYLE);
    // In a field of one line, Enter and Tab are commands and not text.
    return style & Win.ES_MULTILINE && !(style & Win.ES_READONLY) ? focus : undefined;
  }

  /** Like typing, this replaces the selection, marks the document as modified and can be undone. */
  async #insert(editor: number, text: string): Promise<void> {
    const canBeUndone = 1;
    const lines = toWide(text.replaceAll('\n', '\r\n'));
    if ((await sendMessage(this.#api, editor, Win.EM_REPLACESEL, canBeUndone, lines)) !== undefined) return;
    throw new DaError('TIMEOUT', 'the editor stopped answering during the text', 'Look at what has arrived.', {
      hasActed: true,
    });
  }
}
