import { DaError } from '../../base/errors.ts';
import type { Keyboard, WindowInfo, Windows } from '../../desktop/engine.ts';
import type { InputMethods } from '../linux/input-method.ts';
import { backlogGuard, catchUp, settle } from './input.ts';
import { Paster, runsOf } from './paste.ts';
import type { Selection } from './selection.ts';

/** One way of typing with keys. */
export interface Typist {
  readonly socketPath: string;
  readonly keyboard: Keyboard;
  readonly inputMethods: InputMethods;
  readonly windows: Windows | undefined;
  readonly selection: Selection | undefined;
  /** How many characters a program may fall behind by. */
  readonly burst: number;
  hasKey(character: string, target: WindowInfo | undefined): boolean;
  press(characters: readonly string[]): Promise<void>;
}

/** Types at the pace of the focused program, and pastes what has no key. */
export async function typePieces(typist: Typist, pieces: AsyncIterable<string>): Promise<void> {
  const { keyboard, windows, selection, burst } = typist;
  const target = (await windows?.list())?.find(({ isFocused }) => isFocused);
  const paster = selection && new Paster(selection, keyboard, target);
  let unread = 0;
  let guard: (() => Promise<void>) | undefined;

  async function press(characters: readonly string[]): Promise<void> {
    for (let at = 0; at < characters.length; at += burst) {
      const some = characters.slice(at, at + burst);
      if (unread + some.length > burst) {
        guard ??= backlogGuard(typist.socketPath);
        await catchUp(target?.pid);
        await guard();
        unread = 0;
      }
      await typist.press(some);
      unread += some.length;
    }
  }

  const resumeInputMethod = await typist.inputMethods.suspend(target?.pid);
  try {
    for await (const piece of pieces) {
      const runs = runsOf(piece, (character) => typist.hasKey(character, target));
      if (!paster && runs.some(({ isPasted }) => isPasted)) {
        throw new DaError(
          'UNSUPPORTED',
          'no key types some of the text, and this desktop gives no access to its clipboard',
          'Check what has arrived. Switch to a layout that has the characters.',
        );
      }
      for (const { text, isPasted } of runs) await (isPasted ? paster?.paste(text) : press([...text]));
    }
    // After more than one burst the program is still at work, and a read-back would miss the end of the text.
    if (guard) await settle(target?.pid);
  } finally {
    await resumeInputMethod();
    await paster?.giveBack();
  }
}
