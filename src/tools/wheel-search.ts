// Scrolls a window, or the part of it that its tree does not describe, until a name shows.
import { DaError, hasCode } from '../base/errors.ts';
import type { Rect } from '../base/geometry.ts';
import type { ElementHandle } from '../desktop/actions/handle.ts';
import { findByScrolling } from '../desktop/document/from-screen.ts';
import { readFromTree } from '../desktop/document/from-tree.ts';
import { surveyTrees } from '../desktop/elements/survey.ts';
import { unlessMissing } from '../desktop/resolve/by-name.ts';
import { resolveView, type View } from '../desktop/view.ts';
import { wheelOf } from './read.ts';
import { type ElementArguments, findElement } from './targets.ts';
import type { Context } from './tool.ts';

/** Undefined where the tree tells of all that the window holds, so that scrolling would show nothing new. */
async function areaWithoutTree(context: Context, view: View): Promise<Rect | undefined> {
  const { window, area } = view;
  if (!window || (await surveyTrees(context, view)).elements.length === 0) return area;
  const { accessibility } = await context.desktop.engine();
  return (await readFromTree(accessibility, { window, area }, context.signal)).missing;
}

/** The wheel can also zoom or change a value, so only a call that asks for scrolling searches in this way. */
export async function findByWheel(context: Context, args: ElementArguments, miss: unknown): Promise<ElementHandle> {
  if (!hasCode(miss, 'NOT_FOUND')) throw miss;
  const view = await resolveView(context, { window: args.window });
  const wheel = wheelOf(context, view);
  const area = wheel && (await areaWithoutTree(context, view));
  if (!area) throw miss;
  const once = { ...args, window: String(view.window?.id), timeoutMs: 0 };
  const { found, isComplete } = await findByScrolling(context, { ...view, area }, wheel, () =>
    findElement(context, once, 'scroll_into_view').catch(unlessMissing),
  );
  if (found) return found;
  const extent = isComplete ? 'to its end and then to its start' : 'for as long as a search may take';
  throw new DaError('NOT_FOUND', `${miss.reason}. The window was scrolled ${extent}`, 'Read all of it with da_read.', {
    hasActed: true,
  });
}
