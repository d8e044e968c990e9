import * as z from 'zod';
import { moved } from '../base/geometry.ts';
import { holdsDocuments, readUnopened } from '../desktop/elements/unopened.ts';
import { withShownFrame } from '../desktop/shown-frame.ts';
import { briefOf, unopenedLines } from '../desktop/snapshot/brief.ts';
import type { Entry } from '../desktop/snapshot/entries.ts';
import { entryChanges, outlineOf, outlineOfChanges, shownStates, windowChanges } from '../desktop/snapshot/outline.ts';
import { isSameScope, type Snapshot } from '../desktop/snapshot/snapshots.ts';
import { resolveView } from '../desktop/view.ts';
import { type EncodedImage, encodeWithinBudget } from '../vision/encoding.ts';
import { withMarks } from '../vision/marks.ts';
import { foldText } from '../vision/match/folding.ts';
import { toPicture } from '../vision/picture.ts';
import { scope, shortText } from './arguments.ts';
import { type Context, type Data, defineTool } from './tool.ts';

const MAX_UNOPENED_MATCHES = 30;

async function markedImage(
  context: Context,
  { view, entries }: Snapshot,
): Promise<{ image: EncodedImage; caption: string }> {
  const { layout, area, window } = view;
  const picture = await withShownFrame(context, layout, area, context.signal, toPicture);
  const size = layout.pictureSize(area, true);
  const scale = size.width / area.width;
  const marks = [...entries].map(([label, { element }]) => {
    const { x, y, width, height } = moved(element.box, -area.x, -area.y);
    return {
      label,
      box: { x: Math.round(x * scale), y: Math.round(y * scale), width: width * scale, height: height * scale },
    };
  });
  const image = await encodeWithinBudget(await withMarks(picture, size, marks), size);
  return { image, caption: `The picture is capture ${context.captures.add({ area, size, layout, window }, picture)}.` };
}

function changesSince(earlier: Snapshot | undefined, now: Snapshot): string {
  if (!earlier) return `That snapshot is no longer kept, so this is all of it.\n${outlineOf(now)}`;
  const windows = windowChanges(earlier, now);
  if (!isSameScope(earlier, now)) return [...windows, outlineOf(now)].join('\n');
  const changes = [...windows, ...entryChanges([earlier], now)];
  return outlineOfChanges(now, changes.length > 0 ? changes : ['Nothing changed.']);
}

const mentions = ({ name, value = '' }: Pick<Entry, 'name' | 'value'>, find: string): boolean =>
  [name, value].some((text) => foldText(text).includes(foldText(find) || find) || text.includes(find));

async function unopenedMatches(context: Context, { view }: Snapshot, find: string): Promise<string[]> {
  const places = await Promise.all([
    readUnopened(context, view.window, 'tab'),
    readUnopened(context, view.window, 'menu'),
  ]);
  const matches = places.flat().filter((control) => mentions(control, find));
  return unopenedLines(matches.slice(0, MAX_UNOPENED_MATCHES));
}

export async function briefWithTabs(context: Context, whole: Snapshot): Promise<string> {
  const hasTabs = !holdsDocuments([...whole.entries.values()].map(({ element }) => element));
  return briefOf(whole, hasTabs ? await readUnopened(context, whole.view.window, 'tab') : []);
}

function onlyMatching(snapshot: Snapshot, find: string): Snapshot {
  const entries = [...snapshot.entries].filter(([, entry]) => entry.kind === find || mentions(entry, find));
  const note = `${entries.length} of ${snapshot.entries.size} lines match.`;
  return { ...snapshot, entries: new Map(entries), notes: [...snapshot.notes, note] };
}

function itemsOf({ entries, view: { layout } }: Snapshot): Data[] {
  return [...entries].map(([ref, entry]) => {
    const { kind, name, value, element } = entry;
    return {
      ref,
      kind,
      name,
      ...(value !== undefined && { value }),
      states: shownStates(entry),
      ...layout.toShared(element.point),
    };
  });
}

export const snapshot = defineTool({
  name: 'da_snapshot',
  description:
    'Outlines the focused window of any program, and names the other windows. ' +
    'Each line is: ref, kind, "name", ="value", states, x,y. Actions take a ref, which follows its element.',
  effect: 'reads',
  schema: z.strictObject({
    ...scope,
    brief: z.boolean().optional().describe('Names and values only, in far fewer tokens'),
    find: shortText.optional().describe('List only lines with this text or kind, also of menus and other tabs'),
    since: z.string().min(1).max(100).optional().describe("An earlier snapshot's name: list only changes"),
    image: z.boolean().optional().describe('Add a picture with the refs'),
  }),
  async run({ brief, since, find, image, ...where }, context) {
    const { snapshots, client, call } = context;
    // A user who turns screenshots off means every picture.
    if (image) context.plan('da_screenshot', {});
    const isBrief = brief === true && !image && find === undefined && since === undefined;
    const all = await snapshots.take(context, await resolveView(context, where), isBrief);
    const narrow = (whole: Snapshot): Snapshot => (find === undefined ? whole : onlyMatching(whole, find));
    const now = narrow(all);
    const earlier = since === undefined ? undefined : snapshots.named(since);
    const outline = (): string =>
      since === undefined ? outlineOf(now) : changesSince(earlier && narrow(earlier), now);
    const text = isBrief
      ? await briefWithTabs(context, all)
      : [outline(), ...(find === undefined ? [] : await unopenedMatches(context, all, find))].join('\n');
    snapshots.report(all, find === undefined ? client : undefined);
    // A model reads a step's outline only after the later steps have run.
    const window = all.view.window ?? all.view.stack.front;
    if (window && !call.parent && !all.view.stack.own.includes(window)) client.focus.see(window);
    const details = call.isFromMcp ? undefined : { items: itemsOf(now) };
    if (!image) return { text, details };
    const marked = await markedImage(context, now);
    return { text: `${text}\n${marked.caption}`, images: [marked.image], details };
  },
});
