// Scrolls a window that has no tree until a name shows.
import { DaError, hasCode } from '../base/errors.ts';
import type { ElementHandle } from '../desktop/actions/handle.ts';
import { findByScrolling } from '../desktop/document/from-screen.ts';
import { surveyTrees } from '../desktop/elements/survey.ts';
import { unlessMissing } from '../desktop/resolve/by-name.ts';
import { resolveView } from '../desktop/view.ts';
import { wheelOf } from './read.ts';
import { type ElementArguments, findElement } from './targets.ts';
import type { Context } from './tool.ts';

/** The wheel can also zoom or change a value, so only a call that asks for scrolling searches in this way. */
export async function findByWheel(context: Context, args: ElementArguments, miss: unknown): Promise<ElementHandle> {
  if (!hasCode(miss, 'NOT_FOUND')) throw miss;
  const view = await resolveView(context, { window: args.window });
  const wheel = wheelOf(context, view);
  if (!wheel || (await surveyTrees(context, view)).elements.length > 0) throw miss;
  const once = { ...args, window: String(view.window?.id), timeoutMs: 0 };
  const { found, isComplete } = await findByScrolling(context, view, wheel, () =>
    findElement(context, once, 'scroll_into_view').catch(unlessMissing),
  );
  if (found) return found;
  const extent = isComplete ? 'to its end and then to its start' : 'for as long as a search may take';
  throw new DaError('NOT_FOUND', `${miss.reason}. The window was scrolled ${extent}`, 'Read all of it with da_read.', {
    hasActed: true,
  });
}
