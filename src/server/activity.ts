import { Stack } from '../desktop/windows/stack.ts';
import type { Services } from '../tools/tool.ts';
import type { Hook } from './hook.ts';

/** Each of these shows a client which window has the focus. */
const OVERVIEWS = ['da_screenshot', 'da_ocr'];
const EDITS: readonly unknown[] = ['set', 'toggle'];

/** Keeps track of what no single tool knows: when input was last sent, and what a client has launched or seen. */
export function activityHooks({ desktop }: Services): Hook[] {
  return [
    {
      async before({ checked, client }) {
        if (checked?.effect !== 'launches' || !(await client.focus.expected())) return;
        // A launch may be what brings the screen about, as for an app's webview, so there may be nothing to list yet.
        const stack = await Stack.of(desktop, { withPopups: false }).catch(() => undefined);
        client.focus.noteLaunch(stack?.windows ?? []);
      },
      after({ checked, client, parent, targets }, outcome) {
        if (!checked) return;
        const hasFailed = outcome instanceof Error;
        if (checked.effect !== 'reads' && (!hasFailed || targets.length > 0)) desktop.history.noteInput();
        if (checked.effect !== 'reads' && !checked.args.observe) client.hasCurrentPicture = false;
        // Any other input may well be meant to change what was entered.
        if (targets.length > 0 && !EDITS.includes(checked.args.action)) client.edits = [];
        if (!hasFailed && !parent && OVERVIEWS.includes(checked.tool.name)) client.focus.follow(desktop, 'seen');
      },
    },
  ];
}
