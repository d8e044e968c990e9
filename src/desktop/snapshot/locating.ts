// Finds what a ref stands for as it is now. Whatever is in doubt is STALE, so that no click lands on something else.

import { quote } from '../../base/errors.ts';
import { intersection, moved, sameRect } from '../../base/geometry.ts';
import type { Control } from '../accessibility.ts';
import type { Desktop } from '../desktop.ts';
import type { WindowInfo } from '../engine.ts';
import { placeControl } from '../reading/controls.ts';
import type { TextFinder } from '../reading/text-finder.ts';
import { waitUntil } from '../waiting.ts';
import { Stack } from '../windows/stack.ts';
import { type Item, identityOf } from './item.ts';
import { itemOf } from './merge.ts';
import { follow } from './sightings.ts';
import { type Mention, stale } from './snapshots.ts';
import { sight, TREE_LAG_MS, viewOf } from './survey.ts';

export interface Senses {
  readonly desktop: Desktop;
  readonly text: TextFinder;
  readonly signal: AbortSignal;
}

export const describeItem = ({ kind, name }: Pick<Item, 'kind' | 'name'>): string =>
  `the ${kind}${name && ` ${quote(name, 60)}`}`;

function windowNow(item: Item, stack: Stack): WindowInfo | undefined {
  if (!item.window) return undefined;
  const window = stack.withId(item.window.id);
  if (!window || window.pid !== item.window.pid) throw stale(`the window with ${describeItem(item)} has closed`);
  return window;
}

/** Undefined for what only OCR knows. It may be hidden, or have another name by now. */
export async function controlNow(desktop: Desktop, item: Item, stack?: Stack): Promise<Control | undefined> {
  const { accessibility } = await desktop.engine();
  const window = item.control && windowNow(item, stack ?? (await Stack.of(desktop)));
  if (!item.control || !window) return undefined;
  const control = await accessibility?.inspect?.(window, item.control.id);
  if (!control) throw stale(`${describeItem(item)} is gone`);
  return control;
}

/** Undefined while something in its window is in the way. */
async function locateControl(
  desktop: Desktop,
  item: Item,
  control: Control,
  window: WindowInfo,
  stack: Stack,
): Promise<Item | undefined> {
  const what = describeItem(item);
  if (item.control && identityOf(control) !== identityOf(item.control))
    throw stale(`${what} has become ${describeItem({ kind: control.role, name: control.name })}`);
  if (!control.shown)
    throw stale(
      `${what} is hidden or scrolled out of view`,
      'Use da_element with scroll_into_view, or take a new da_snapshot.',
    );
  const [layout, { accessibility }] = await Promise.all([desktop.layout(), desktop.engine()]);
  const placed = placeControl(control, window, stack, layout.whole);
  if (!placed)
    throw stale(
      `${what} is under another window or a menu, or off the screen`,
      'Use da_window_focus, or close the menu.',
    );
  for (const point of [placed.point, ...placed.otherPoints]) {
    if (control.isInPopup || !(await accessibility?.isCovered?.(window, control.id, point)))
      return { ...itemOf(placed), point, name: item.name };
  }
  return undefined;
}

async function locateSighting(
  { desktop, text, signal }: Senses,
  { item, view }: Mention,
  window: WindowInfo | undefined,
  stack: Stack,
): Promise<Item> {
  const layout = await desktop.layout();
  const then = item.window?.area;
  const hadWholeWindow = view.window || (then && sameRect(intersection(view.area, then) ?? view.area, then));
  const area = window && then ? moved(view.area, window.area.x - then.x, window.area.y - then.y) : view.area;
  const again = hadWholeWindow
    ? viewOf(layout, stack, window)
    : { layout, stack, area: layout.clip(area, 'its place') };
  const now = follow(item, await sight(desktop, text, again, signal));
  if (!now) throw stale(`${describeItem(item)} is gone or covered, or can no longer be told from others like it`);
  return now;
}

/** The item where it is now, with a point at which a click reaches it. */
export async function locate(senses: Senses, mention: Mention): Promise<Item> {
  const { desktop, signal } = senses;
  const { item } = mention;
  const found = await waitUntil({ timeoutMs: TREE_LAG_MS, signal }, async () => {
    const stack = await Stack.of(desktop);
    const window = windowNow(item, stack);
    if (window && !window.isVisible)
      throw stale(`the window with ${describeItem(item)} is minimised`, 'Show it with da_window_focus.');
    const control = await controlNow(desktop, item, stack);
    return control && window
      ? locateControl(desktop, item, control, window, stack)
      : locateSighting(senses, mention, window, stack);
  });
  if (!found) throw stale(`something in its window covers ${describeItem(item)}`);
  return found;
}
