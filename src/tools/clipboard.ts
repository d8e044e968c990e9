import * as z from 'zod';
import { pageLength } from './paging.ts';
import { defineTool } from './tool.ts';

const MAX_WRITTEN_LENGTH = 1_000_000;

export const clipboard = defineTool({
  name: 'da_clipboard',
  description: "Read the clipboard's text or, with text, replace it.",
  effect: 'acts',
  schema: z.strictObject({
    text: z.string().max(MAX_WRITTEN_LENGTH).optional(),
    offset: z.int().min(0).optional().describe('Where to read on'),
  }),
  onlyReads: ({ text }) => text === undefined,
  async run({ text, offset = 0 }, { desktop, secrets }) {
    const system = await desktop.need('clipboard');
    if (text !== undefined) {
      await system.write(text);
      return { data: { written: text.length }, isSettled: true };
    }
    // Masked before the cut, or a secret could be read piece by piece.
    const held = secrets.mask(await system.read());
    if (held === undefined) return { data: { text: '', note: 'The clipboard holds no text.' } };
    const end = offset + pageLength(held.slice(offset));
    const cut = held.length > end && {
      note: `Cut at ${end} of ${held.length} characters. Read on with offset ${end}.`,
    };
    return { data: { text: held.slice(offset, end), ...cut } };
  },
});
