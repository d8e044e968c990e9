import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { NAME } from '../base/product.ts';
import { waitUntil } from '../desktop/waiting.ts';
import { duration, shortText } from './arguments.ts';
import { handoverOf } from './handover.ts';
import { defineTool } from './tool.ts';

/** Many clients give up on a call after a minute. */
const DEFAULT_WAIT_MS = 50_000;

export const askForHelp = defineTool({
  name: 'da_ask_for_help',
  description:
    'Ask a person to take this desktop over, as for a login, and wait until they hand it back. Without a reason, only wait.',
  effect: 'reads',
  isOffered: ({ headless, watchPort }) => headless !== undefined && watchPort !== 'off',
  schema: z.strictObject({ reason: shortText.optional(), timeoutMs: duration.default(DEFAULT_WAIT_MS) }),
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run({ reason, timeoutMs }, context) {
    const handover = handoverOf(context);
    if (reason !== undefined) {
      handover.ask(context.client, context.secrets.mask(reason));
      context.log('warn', `The agent asks for help. \`${NAME} watch\` prints the address of its desktop.`);
    }
    function watch(onChange: () => void): () => void {
      handover.on('change', onChange);
      return () => handover.off('change', onChange);
    }
    const outcome = await waitUntil({ timeoutMs, signal: context.signal, watch }, async () => {
      if (handover.outcome || handover.isTakenOver || handover.request !== undefined) return handover.outcome;
      throw new DaError(
        'NOT_FOUND',
        'no request for help is open, and no person has the desktop',
        'Give a reason to ask.',
      );
    });
    if (outcome) return { data: { outcome } };
    const again = 'Call again without a reason to keep waiting.';
    throw handover.isTakenOver
      ? new DaError('TIMEOUT', 'a person still has the desktop', again)
      : new DaError(
          'TIMEOUT',
          'nobody has answered yet',
          `Tell the user, who finds the desktop with "${NAME} watch". ${again}`,
        );
  },
});
