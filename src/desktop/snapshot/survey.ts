// Looks at a scope through the accessibility trees and OCR at once.

import { allFinished, pause } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import { copyOf, type Frame } from '../../base/frame.ts';
import { centerOf, intersection, type Rect, sharedColumns, sharedRows, union } from '../../base/geometry.ts';
import type { Desktop } from '../desktop.ts';
import type { WindowInfo } from '../engine.ts';
import type { Layout } from '../layout.ts';
import { readTrees, type WindowTree } from '../reading/controls.ts';
import type { TextFinder } from '../reading/text-finder.ts';
import type { Scope } from '../scope.ts';
import type { Stack } from '../windows/stack.ts';
import { folded, type Item } from './item.ts';
import { merge } from './merge.ts';
import { sightedItems } from './sightings.ts';

export interface View extends Scope {
  readonly area: Rect;
  readonly stack: Stack;
}

export interface Survey {
  readonly items: readonly Item[];
  readonly notes: readonly string[];
}

/** Chromium reports new places up to half a second after it has drawn them. */
export const TREE_LAG_MS = 600;

/** A window with its open menus. Without one that has a known place, the primary display. */
export function viewOf(layout: Layout, stack: Stack, window: WindowInfo | undefined): View {
  if (!window || window.isUnplaced || !intersection(window.area, layout.whole))
    return { layout, stack, area: layout.primary.area };
  const menus = stack.popups.filter(({ pid }) => pid === window.pid).map(({ area }) => area);
  return {
    layout,
    stack,
    window,
    area: layout.clip(union([window.area, ...menus]), `the window ${quote(window.title)}`),
  };
}

export async function sight(desktop: Desktop, text: TextFinder, view: View, signal: AbortSignal): Promise<Item[]> {
  if ((await desktop.engine()).withholdsValues) return [];
  const frames: Frame[] = [];
  const { elements } = await text.list(view, undefined, signal, (frame) => frames.push(copyOf(frame)));
  return sightedItems(elements, frames[0], view.stack);
}

/** Whether several texts show at one and the same distance above or below where the tree has them. */
function lagsBehind({ controls }: WindowTree, sighted: readonly Item[]): boolean {
  const byText = Map.groupBy(sighted, ({ sighting }) => sighting?.text);
  const shifts = controls.flatMap(({ control: { name, role }, box }) => {
    const seen =
      ['button', 'link', 'label', 'heading', 'checkbox'].includes(role) && name.length < 80 && name.length > 2
        ? (byText.get(folded(name)) ?? [])
        : [];
    const isShifted = seen.length === 1 && sharedRows(seen[0].box, box) < 0 && sharedColumns(seen[0].box, box) > 0;
    return isShifted ? centerOf(seen[0].box).y - centerOf(box).y : [];
  });
  return shifts.sort((a, b) => a - b).some((shift, at) => shift - shifts[at - 1] <= 4);
}

function noteOn({ window, gap }: WindowTree): string[] {
  if (!gap) return [];
  const cause =
    gap === 'silent' ? 'does not answer, so it is read' : 'has too many controls to ask about, so some are read';
  return [`${quote(window.title)} ${cause} by OCR alone.`];
}

export async function survey(desktop: Desktop, text: TextFinder, view: View, signal: AbortSignal): Promise<Survey> {
  const cover = view.window && view.stack.coverNote(view.window);
  const notes = cover ? [cover] : [];
  const sighting = sight(desktop, text, view, signal).catch((error: unknown): Item[] => {
    if (!(error instanceof DaError) || error.code !== 'OCR_FAILED') throw error;
    notes.push(`Only what programs report is listed, as ${error.reason}.`);
    return [];
  });
  const reading = readTrees(desktop, view, view.stack);
  await allFinished<unknown>([sighting, reading]);
  const sighted = await sighting;
  let trees = await reading;
  for (
    const end = performance.now() + TREE_LAG_MS;
    trees.some((tree) => lagsBehind(tree, sighted)) && performance.now() < end;
  ) {
    await pause(TREE_LAG_MS / 6, signal);
    trees = await readTrees(desktop, view, view.stack);
  }
  const byWindow = Map.groupBy(sighted, ({ window }) => view.window?.id ?? window?.id);
  const ids = new Set([...trees.map(({ window }) => window.id), ...byWindow.keys()]);
  const items = [...ids].flatMap((id) =>
    merge(
      trees.find(({ window }) => window.id === id),
      byWindow.get(id) ?? [],
    ),
  );
  return { items, notes: [...notes, ...trees.flatMap(noteOn)] };
}
