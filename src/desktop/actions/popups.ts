// Finds the items of what has opened, such as a menu or a select's list, and closes it again.
import { quote } from '../../base/errors.ts';
import type { DesktopContext } from '../context.ts';
import type { Element } from '../elements/element.ts';
import { survey } from '../elements/survey.ts';
import { whileHolding } from '../input/gestures.ts';
import { parseChord } from '../input/keys.ts';
import { unlessMissing } from '../resolve/by-name.ts';
import { Search } from '../resolve/search.ts';
import { resolveView } from '../view.ts';
import { waitUntil } from '../waiting.ts';
import { Stack } from '../windows/stack.ts';
import { ElementHandle } from './handle.ts';

const MAX_LISTED = 40;
const MAX_LISTED_LENGTH = 80;
const MAX_MENU_DEPTH = 8;
const CLOSING_MS = 200;

export type Accepts = (element: Element) => boolean;

export function listOf(names: readonly string[]): string {
  const distinct = [...new Set(names)].filter((name) => name !== '');
  const more = distinct.length > MAX_LISTED ? ` and ${distinct.length - MAX_LISTED} more` : '';
  return (
    distinct
      .slice(0, MAX_LISTED)
      .map((name) => quote(name, MAX_LISTED_LENGTH))
      .join(', ') + more || 'none'
  );
}

export async function namesShown(
  context: DesktopContext,
  window: string | undefined,
  accepts: Accepts,
): Promise<string[]> {
  const { visible } = await survey(context, await resolveView(context, { window }));
  return visible.filter(accepts).map(({ name }) => name);
}

/** Undefined if it does not show within the time. */
export async function findItem(
  context: DesktopContext,
  name: string,
  window: string | undefined,
  accepts: Accepts,
  timeoutMs: number,
): Promise<ElementHandle | undefined> {
  const options = { window, timeoutMs, accepts: ({ element }: { element: Element }) => accepts(element) };
  return ElementHandle.ofName(context, new Search({ name }, 'menu'), options).catch(unlessMissing);
}

export async function popupsFall(context: DesktopContext, count: number, timeoutMs: number): Promise<boolean> {
  const wait = { timeoutMs, intervalMs: 10, signal: context.signal };
  return (
    (await waitUntil(wait, async () => (await Stack.of(context.desktop)).menus.length <= count || undefined)) ?? false
  );
}

/** Presses Escape only while more than `count` popups are open, since one press too many would close a dialog. */
export async function closePopups(context: DesktopContext, count: number): Promise<void> {
  for (let depth = 0; depth < MAX_MENU_DEPTH; depth++) {
    const open = (await Stack.of(context.desktop)).menus.length;
    if (open <= count) return;
    await whileHolding(context.desktop, parseChord('Escape'), async () => undefined);
    await popupsFall(context, open - 1, CLOSING_MS);
  }
}

/** A list that a page draws for itself is no popup, and closes on one Escape. */
export async function closeList(context: DesktopContext, popupCount: number, isDrawnInWindow: boolean): Promise<void> {
  const hasPopup = (await Stack.of(context.desktop)).menus.length > popupCount;
  if (hasPopup) await closePopups(context, popupCount);
  else if (isDrawnInWindow) await whileHolding(context.desktop, parseChord('Escape'), async () => undefined);
}
