import * as z from 'zod';
import { moved } from '../base/geometry.ts';
import { resolveScope, type ScopeArguments } from '../desktop/scope.ts';
import { itemChanges, outlineOf, outlineOfChanges, windowChanges } from '../desktop/snapshot/outline.ts';
import { isSameScope, type Snapshot } from '../desktop/snapshot/snapshots.ts';
import { type View, viewOf } from '../desktop/snapshot/survey.ts';
import { Stack } from '../desktop/windows/stack.ts';
import { type EncodedImage, encodeWithinBudget } from '../vision/encoding.ts';
import { withMarks } from '../vision/marks.ts';
import { toPicture } from '../vision/picture.ts';
import { scope } from './arguments.ts';
import { type Context, defineTool } from './tool.ts';

/** With no scope, the window in front. */
export async function resolveView({ desktop }: Context, args: ScopeArguments): Promise<View> {
  const [{ layout, area, window }, stack] = await Promise.all([resolveScope(desktop, args), Stack.of(desktop)]);
  return area && !window
    ? { layout, stack, area }
    : viewOf(layout, stack, window ? (stack.withId(window.id) ?? window) : stack.front);
}

async function markedImage(
  { desktop, captures }: Context,
  { view, items }: Snapshot,
): Promise<{ image: EncodedImage; caption: string }> {
  const { layout, area, window } = view;
  const picture = await desktop.withFrame(layout, area, toPicture);
  const size = layout.pictureSize(area, true);
  const scale = size.width / area.width;
  const marks = [...items].map(([label, item]) => {
    const { x, y, width, height } = moved(item.box, -area.x, -area.y);
    return {
      label,
      box: { x: Math.round(x * scale), y: Math.round(y * scale), width: width * scale, height: height * scale },
    };
  });
  const image = await encodeWithinBudget(await withMarks(picture, size, marks), size);
  return { image, caption: `The picture is capture ${captures.add({ area, size, layout, window }, picture)}.` };
}

function changesSince(earlier: Snapshot | undefined, now: Snapshot): string {
  if (!earlier) return `That snapshot is no longer kept, so this is all of it.\n${outlineOf(now)}`;
  const windows = windowChanges(earlier, now);
  if (!isSameScope(earlier, now)) return [...windows, outlineOf(now)].join('\n');
  const changes = [...windows, ...itemChanges([earlier], now)];
  return outlineOfChanges(now, changes.length > 0 ? changes : ['Nothing changed.']);
}

export const snapshot = defineTool({
  name: 'da_snapshot',
  description:
    'Start here. Outlines the focused window of any program, from its accessibility tree and OCR, and names the other windows. ' +
    'Each line is: ref, kind, "name", ="value", states, x,y. Pass a ref to da_element, da_type or a pointer tool; it follows its element. ' +
    'Far cheaper than a screenshot.',
  effect: 'reads',
  schema: z.strictObject({
    ...scope,
    since: z
      .string()
      .max(100)
      .optional()
      .describe("An earlier snapshot's name: list only what is new (+), changed (~) or gone (-)"),
    image: z.boolean().optional().describe('Add a picture with the refs drawn on it'),
  }),
  async run({ since, image, ...where }, context) {
    const { snapshots, signal } = context;
    // A user who turns screenshots off means every picture.
    if (image) context.plan('da_screenshot', {});
    const now = await snapshots.take(await resolveView(context, where), signal);
    const text = since === undefined ? outlineOf(now) : changesSince(snapshots.reported(since), now);
    snapshots.noteReported(now);
    if (!image) return { text };
    const marked = await markedImage(context, now);
    return { text: `${text}\n${marked.caption}`, images: [marked.image] };
  },
});
