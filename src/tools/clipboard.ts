import * as z from 'zod';
import { defineTool } from './tool.ts';

const LONGEST_WRITTEN = 1_000_000;
const LONGEST_READ = 65_536;

export const clipboard = defineTool({
  name: 'da_clipboard',
  description: "Read the clipboard's text or, with text, replace it.",
  effect: 'acts',
  schema: z.strictObject({
    text: z.string().max(LONGEST_WRITTEN).optional(),
    offset: z.int().min(0).optional().describe('Where to go on reading a text that was cut'),
  }),
  opensNothing: () => true,
  async run({ text, offset = 0 }, { desktop, secrets }) {
    const system = await desktop.need('clipboard');
    if (text !== undefined) {
      await system.write(text);
      return { data: { written: text.length } };
    }
    // Masked before the cut, or a secret could be read piece by piece.
    const held = secrets.mask(await system.read());
    if (held === undefined) return { data: { text: '', note: 'The clipboard holds no text.' } };
    const end = offset + LONGEST_READ + Number(/[\ud800-\udbff]/.test(held.charAt(offset + LONGEST_READ - 1)));
    const cut = held.length > end && {
      note: `Cut at ${end} of ${held.length} characters. Read on with offset ${end}.`,
    };
    return { data: { text: held.slice(offset, end), ...cut } };
  },
});
