// A snapshot in fewer tokens, for an agent that acts by name: no places, no toolbars, and few refs.
import { quote } from '../../base/errors.ts';
import type { UnopenedControl } from '../accessibility.ts';
import { type Element, has, isInPage, MAX_SHOWN_LENGTH, PASSIVE } from '../elements/element.ts';
import { pathOf } from '../elements/unopened.ts';
import type { Entry } from './entries.ts';
import { bounded, differences, OCR_HEADING, placeOf, shownStates } from './outline.ts';
import type { Snapshot } from './snapshots.ts';

type Line = readonly [ref: string, entry: Entry];
type Content = Pick<Entry, 'kind' | 'name' | 'value' | 'states'>;

interface Part {
  readonly kind: Entry['kind'];
  readonly text: string;
  /** A row of a table has a line to itself. */
  readonly isRow?: boolean;
  readonly isParagraph?: boolean;
}

const MAX_BYTES = 8000;
const MAX_TAB_BYTES = 2400;
const MAX_ROWS = 30;
const MAX_PARAGRAPHS = 8;
/** A longer text explains, and names no field. */
const MAX_LABEL_LENGTH = 60;
const MAX_GONE = 6;
const MAX_WINDOWS = 6;
/** In heights of the control. A toolbar's button shows an icon, and perhaps an arrow beside it. */
const MAX_ICON_BUTTON_WIDTH = 1.7;
/** Fewer are listed, since they cost little. */
const MIN_TOOLBAR_BUTTONS = 12;
/** Punctuation between links, and what OCR makes of a scrap of an icon. */
const SAYS_NOTHING = /^[^\p{L}\p{N}]*$/u;

/** GTK names a picture after its file in the icon theme. */
const THEME_ICON = /^[a-z]+(-[a-z]+)+$/;
/** A smaller one is a ruler or a swatch. */
const MIN_CANVAS_SIDE = 40;

/** A name needs no quotes unless it could be taken for the outline's own marks. */
const nameOf = (name: string): string =>
  /^[^|="[\]\n]*$/.test(name) && name.length < MAX_SHOWN_LENGTH
    ? name.replace(/\s*:$/, '')
    : quote(name, MAX_SHOWN_LENGTH);

const isRow = ({ kind, value }: Pick<Entry, 'kind' | 'value'>): boolean =>
  (kind === 'row' || kind === 'cell') && !!value;

function contentOf({ kind, name, value, states }: Content): string {
  const marks = shownStates({ states }).filter((state) => state !== 'expanded' && state !== 'collapsed');
  const shownValue = value && `=${quote(value, isRow({ kind, value }) ? 2 * MAX_SHOWN_LENGTH : MAX_SHOWN_LENGTH)}`;
  return [nameOf(name), shownValue, marks.length > 0 && `[${marks.join(' ')}]`].filter(Boolean).join(' ');
}

/** Things of one kind that follow each other share a line. */
function inLines(parts: readonly Part[]): string[] {
  const lines: string[] = [];
  parts.forEach((part, at) => {
    const { kind, text } = part;
    if (parts[at - 1]?.kind === kind && !part.isRow && !parts[at - 1].isRow) lines[lines.length - 1] += ` | ${text}`;
    else lines.push(`${kind} ${text}`);
  });
  return lines;
}

function isIconButton({ kind, name, control, box, isInPopup }: Element): boolean {
  // A toolbox's tools are radio buttons.
  const isButton = kind === 'button' || kind === 'toggle' || (kind === 'radio' && name !== '');
  return isButton && !!control && !isInPopup && box.width <= MAX_ICON_BUTTON_WIDTH * box.height;
}

/** Tells the icons of toolbars, and a browser's own buttons, from what a task is about. */
function toolbarTest({ entries }: Snapshot): (element: Element) => boolean {
  const elements = [...entries.values()].map(({ element }) => element);
  const hasMenuBar = elements.some(({ kind, control, isInPopup }) => kind.startsWith('menu') && control && !isInPopup);
  const isBrowser = !hasMenuBar && elements.some(isInPage);
  const isTool = (element: Element): boolean => isIconButton(element) && !isInPage(element);
  const hasToolbars = isBrowser || (hasMenuBar && elements.filter(isTool).length >= MIN_TOOLBAR_BUTTONS);
  return (element) => hasToolbars && isTool(element) && !has(element, 'focused');
}

/** It has no words to show or to be named by. */
function isMute({ element, name, value }: Entry): boolean {
  const { kind, box, control } = element;
  if (value) return false;
  if (kind === 'icon' && !isInPage(element)) return SAYS_NOTHING.test(name) || THEME_ICON.test(name);
  if (PASSIVE.has(kind) || (!control && kind === 'button')) return SAYS_NOTHING.test(name);
  const isStrip = kind === 'canvas' && Math.min(box.width, box.height) < MIN_CANVAS_SIDE;
  return name === '' && (isIconButton(element) || isStrip || has(element, 'disabled'));
}

/** A document's paragraphs and a table's rows go on and on, and da_read is the tool for all of them. */
function shortened(parts: readonly Part[]): Part[] {
  let runLength = 0;
  return parts.flatMap((part, at): Part[] => {
    const continues = (other: Part | undefined): boolean =>
      Boolean((part.isRow && other?.isRow) || (part.isParagraph && other?.isParagraph));
    runLength = continues(parts[at - 1]) ? runLength + 1 : 1;
    const limit = part.isRow ? MAX_ROWS : MAX_PARAGRAPHS;
    if (runLength <= limit) return [part];
    return continues(parts[at + 1]) ? [] : [{ ...part, text: `and ${runLength - limit} more, which da_read gives` }];
  });
}

function linesOf(snapshot: Snapshot, listed: readonly Line[]): string[] {
  const isNamedByCalls = (entry: Entry): boolean =>
    !PASSIVE.has(entry.element.kind) && entry.kind !== 'menu' && !isRow(entry);
  const twins = Map.groupBy([...snapshot.entries.values()].filter(isNamedByCalls), ({ name }) => name);
  const partOf = ([ref, entry]: Line): Part => {
    const { kind, name, value } = entry;
    const needsRef = isNamedByCalls(entry) && (name === '' || Number(twins.get(name)?.length) > 1);
    const needsPlace = kind === 'canvas' || (name === '' && !value);
    const words = [needsRef && `#${ref}`, contentOf(entry), needsPlace && placeOf(snapshot.view.layout, entry)];
    const isParagraph = kind === 'input' && name === '' && has(entry, 'multiline');
    return { kind, text: words.filter(Boolean).join(' '), isRow: isRow(entry), isParagraph };
  };
  const linesWhere = (isFromTree: boolean): string[] =>
    inLines(shortened(listed.filter(([, { element }]) => Boolean(element.control) === isFromTree).map(partOf)));
  const fromOcr = linesWhere(false);
  return [...linesWhere(true), ...(fromOcr.length > 0 ? [OCR_HEADING, ...fromOcr] : [])];
}

export function unopenedLines(controls: readonly UnopenedControl[]): string[] {
  return [...Map.groupBy(controls, pathOf)].flatMap(([path, inside]) => {
    const isField = (name: string): boolean => inside.some((other) => other.role !== 'label' && other.name === name);
    const isWorthListing = ({ role, name }: UnopenedControl): boolean =>
      role === 'label'
        ? name.length <= MAX_LABEL_LENGTH && !isField(name)
        : name !== '' && role !== 'tab' && role !== 'icon';
    // Their places are unknown, so their order says nothing, and each kind can be named once.
    const parts = inside
      .filter(isWorthListing)
      .sort((a, b) => a.role.localeCompare(b.role))
      .map((control) => ({ kind: control.role, text: contentOf({ ...control, kind: control.role }) }));
    const place = inside[0].behind === 'tab' ? 'On the tab' : 'In the menu';
    return parts.length > 0 ? `${place} ${path}: ${inLines(parts).join('; ')}` : [];
  });
}

function otherTabLines(controls: readonly UnopenedControl[]): string[] {
  const lines = unopenedLines(controls);
  if (Buffer.byteLength(lines.join('\n')) <= MAX_TAB_BYTES) return lines;
  return [`Other tabs, which find searches: ${[...new Set(controls.map(pathOf))].join(' | ')}`];
}

function headingOf({ view: { window, stack } }: Snapshot, suffix = ''): string {
  const others = stack.programWindows.filter(({ id }) => id !== window?.id).slice(0, MAX_WINDOWS);
  const beside = others.length > 0 ? `, beside ${others.map(({ title }) => quote(title)).join(', ')}` : '';
  return `${window ? `Window ${quote(window.title)}` : 'The screen'}${beside}${suffix}`;
}

/** `unopened` are the controls on the window's other tabs. */
export function briefOf(snapshot: Snapshot, unopened: readonly UnopenedControl[]): string {
  const isTool = toolbarTest(snapshot);
  const listed = [...snapshot.entries].filter(([, entry]) => !isTool(entry.element) && !isMute(entry));
  const leftOut = snapshot.entries.size - listed.length;
  const notes = [...snapshot.notes, ...(leftOut >= MIN_TOOLBAR_BUTTONS ? [`${leftOut} icons are left out.`] : [])];
  return bounded([headingOf(snapshot), ...notes, ...linesOf(snapshot, listed), ...otherTabLines(unopened)], MAX_BYTES);
}

/** What differs from an earlier snapshot of the same window. Undefined where most of it is new. */
export function briefOfChanges(earlier: Snapshot, now: Snapshot): string | undefined {
  const isTool = toolbarTest(now);
  const { gone, changed } = differences([earlier], now);
  // A toolbar's buttons are enabled and disabled all the time. Only a toggle's state is news.
  const isNews = ([ref, entry]: Line): boolean =>
    !isMute(entry) &&
    (!isTool(entry.element) || has(entry, 'checked') !== has(earlier.entries.get(ref) ?? entry, 'checked'));
  const news = changed.filter(isNews);
  const lost = gone
    .filter(([, entry]) => !isMute(entry) && !isTool(entry.element))
    .map(([, { name, value, kind }]) => nameOf(name || value || kind));
  if (news.length > now.entries.size / 2) return undefined;
  const goneLine = lost.length > MAX_GONE ? `${lost.length} things have gone.` : `Gone: ${lost.join(' | ')}`;
  const lines = [...(lost.length > 0 ? [goneLine] : []), ...linesOf(now, news)];
  return bounded(
    [headingOf(now, lines.length > 0 ? ', changes only' : ', with no element changed'), ...now.notes, ...lines],
    MAX_BYTES,
  );
}
