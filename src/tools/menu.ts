import * as z from 'zod';
import { chooseFromMenu } from '../desktop/actions/menus.ts';
import { choosing, shortText, windowName } from './arguments.ts';
import { searchTimeOf } from './targets.ts';
import { defineTool } from './tool.ts';

const MAX_DEPTH = 8;

export const menu = defineTool({
  name: 'da_menu',
  description:
    'Choose a menu item by its path, such as ["File", "Save As"], from the menu bar or an open menu. The last name alone often does.',
  effect: 'acts',
  schema: z.strictObject({
    path: z.array(shortText).min(1).max(MAX_DEPTH),
    window: windowName,
    timeoutMs: choosing.timeoutMs,
  }),
  durationMs: searchTimeOf,
  async run(args, context) {
    context.heldButtons.requireFree('left');
    const { chosen, confirmed, note } = await chooseFromMenu(context, args.path, args.window, searchTimeOf(args));
    const window = context.call.targets[0]?.window;
    if (window) context.client.focus.expect({ window, how: 'used', mayHaveOpened: true });
    return { data: { chosen, confirmed, ...(note && { note }) } };
  },
});
