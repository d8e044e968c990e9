// Looking for a text without acting on it, and knowing when it has gone.
import { hasCode, quote } from '../../base/errors.ts';
import { centerOf, moved } from '../../base/geometry.ts';
import type { DesktopContext } from '../context.ts';
import { CONTAINERS } from '../elements/element.ts';
import { type Survey, survey } from '../elements/survey.ts';
import type { ScopeArguments } from '../scope.ts';
import { resolveView, type View } from '../view.ts';
import { matchingWindows } from '../windows/selector.ts';
import { Stack } from '../windows/stack.ts';
import { boxOf, type Match } from './matching.ts';
import type { Findings, Search } from './search.ts';

export interface TextOptions extends ScopeArguments {
  readonly lang?: string;
  /** Leaves out names that do not show, such as an icon button's, and stretches of a longer word. */
  readonly isWaiting?: boolean;
}

export interface TextFindings extends Findings {
  readonly look: Survey;
}

const SHOW_THEIR_TEXT = ['label', 'heading', 'menu', 'menu-item', 'cell', 'item'];

export async function findText(context: DesktopContext, search: Search, options: TextOptions): Promise<TextFindings> {
  const { displayId, region, window, lang, isWaiting } = options;
  const view = await resolveView(context, { displayId, region, window }, 'everything');
  const look = await survey(context, view, { queries: search.queries, lang, keepsFrames: false, forgivesOcr: false });
  const counts = ({ element, extent, shown, text }: Match): boolean => {
    if (CONTAINERS.has(element.kind)) return false;
    const isInValue = !element.name.includes(text) && element.value !== undefined && extent === 'value';
    const shows = shown !== undefined || SHOW_THEIR_TEXT.includes(element.kind) || isInValue;
    // Only OCR can tell whether the part of a long text that has the words is in view.
    if (extent === 'words' && !shown && element.kind === 'input') return false;
    return !isWaiting || (extent !== 'joined' && (shows || search.args.kind !== undefined));
  };
  const findings = search.in(look, counts);
  const owner = findings.matches[0]?.element.window;
  if (owner) {
    const box = moved(boxOf(findings.matches[0]), -owner.area.x, -owner.area.y);
    context.client.seenTexts.set(search.args.name, { windowId: owner.id, box });
  }
  return { ...findings, look };
}

/** Why the absence of a text from a look does not show that it has gone, if it does not. */
function doubtIn({ client }: DesktopContext, search: Search, look: Survey): string | undefined {
  const { stack, window: named }: View = look.view;
  const isCovered = look.elements.some(
    ({ visibility, name }) => visibility === 'covered' && search.wanted.name.isPartOf(name),
  );
  if (isCovered) return `${search.description} is only covered`;
  const sighting = client.seenTexts.get(search.args.name);
  const window = stack.withId(sighting?.windowId);
  if (sighting && window && (named?.id ?? window.id) === window.id) {
    const shows = window.isVisible && stack.shows(centerOf(moved(sighting.box, window.area.x, window.area.y)), window);
    return shows ? undefined : `the place where ${quote(window.title)} had ${search.description} does not show`;
  }
  const cover = named && !look.isTreeComplete && stack.coverOf(named);
  return cover
    ? `${quote(cover.title)} covers part of the window, so ${search.description} may still be there`
    : undefined;
}

/** Undefined once the text has gone, and otherwise the reason why it does not count as gone. */
export async function whyNotGone(
  context: DesktopContext,
  search: Search,
  options: TextOptions,
): Promise<string | undefined> {
  try {
    const { matches, look } = await findText(context, search, options);
    return matches.length > 0 ? `${search.description} is still on screen` : doubtIn(context, search, look);
  } catch (error) {
    if (!hasCode(error, 'NOT_FOUND') || options.window === undefined) throw error;
    const { programWindows, own } = await Stack.of(context.desktop, { withPopups: false });
    const isOpen = ({ id }: { id: number }): boolean => programWindows.some((window) => window.id === id);
    const seen = matchingWindows(context.desktop.history.seenWindows, [], options.window);
    const hasClosed =
      seen.length > 0 && !seen.some(isOpen) && matchingWindows(programWindows, own, options.window).length === 0;
    return hasClosed ? undefined : error.reason;
  }
}
