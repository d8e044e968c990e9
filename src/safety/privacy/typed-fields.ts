// Notes where each secret is typed, so that the field can be blanked however little of it OCR can read.
import { grown, intersection } from '../../base/geometry.ts';
import { guarded } from '../../base/guarded.ts';
import type { Keyboard, WindowInfo } from '../../desktop/engine.ts';
import { ScreenWatch } from '../../desktop/settling.ts';
import type { Hook } from '../../server/hook.ts';
import type { Call, Services } from '../../tools/tool.ts';

const ECHO_TIMES = { reactionMs: 300, quietMs: 60, timeoutMs: 600 };
/** A taller change is more than one line of text, in shared coordinates. */
const MAX_FIELD_HEIGHT = 64;
const FIELD_MARGIN = 2;

export function typedFieldsHook({ desktop, secrets }: Services): Hook {
  let signal: AbortSignal | undefined;
  /** The call that is about to type a secret into a field whose place nothing tells. */
  let unplaced: { readonly call: Call; readonly window: WindowInfo } | undefined;

  /** Types, and takes the area in which the pixels change to be the field. */
  async function typeWatching(keyboard: Keyboard, pieces: AsyncIterable<string>): Promise<void> {
    const window = unplaced?.window;
    const layout = window && (await desktop.layout());
    const area = layout && intersection(window.area, layout.whole);
    if (!area || !signal) return keyboard.type(pieces);
    const watch = await ScreenWatch.begin(desktop, { layout, area });
    await keyboard.type(pieces);
    // The secret has been typed, so a failure to look must not read as a failure to type.
    const { changed } = await watch.settle(ECHO_TIMES, signal).catch(() => ({ changed: undefined }));
    if (changed && changed.height <= MAX_FIELD_HEIGHT * layout.scale)
      secrets.noteTypedField({ window, box: grown(changed, FIELD_MARGIN) });
  }

  const typesSecret = ({ checked }: Call): boolean => checked?.args.secret !== undefined;
  return {
    wrapEngine(engine) {
      const { keyboard } = engine;
      const watching = keyboard && guarded(keyboard, {}, { type: (pieces) => typeWatching(keyboard, pieces) });
      return guarded(engine, {}, { keyboard: watching });
    },
    before(call, callSignal) {
      if (typesSecret(call)) signal = callSignal;
    },
    onTarget(call, { window, box }) {
      if (!typesSecret(call) || !window || window.isUnplaced) return;
      if (box) secrets.noteTypedField({ window, box });
      unplaced = box ? undefined : { call, window };
    },
    after(call) {
      if (unplaced?.call === call) unplaced = undefined;
    },
  };
}
