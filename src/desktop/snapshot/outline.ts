// A snapshot as text: one short line for each thing.
import { quote } from '../../base/errors.ts';
import { describeRect } from '../../base/geometry.ts';
import { MAX_SHOWN_LENGTH } from '../elements/element.ts';
import type { WindowInfo } from '../engine.ts';
import type { Layout } from '../layout.ts';
import type { Entry } from './entries.ts';
import type { Snapshot } from './snapshots.ts';

const MAX_BYTES = 24_000;
const MAX_WINDOWS = 12;
/** More gone or moved things than this are only counted. */
const MAX_MINOR_CHANGES = 8;
/** A thing that has shifted by no more pixels than this has not moved. */
const JITTER = 4;
export const OCR_HEADING = 'Seen only by ocr:';

export const shownStates = ({ states }: Pick<Entry, 'states'>): Entry['states'] =>
  states.filter((state) => state !== 'multiline');

function content(entry: Entry): string {
  const { kind, name, value } = entry;
  const words =
    kind === 'row'
      ? [name, JSON.stringify(value)]
      : [
          name && quote(name, MAX_SHOWN_LENGTH),
          value && `=${quote(value, kind === 'cell' ? 2 * MAX_SHOWN_LENGTH : MAX_SHOWN_LENGTH)}`,
        ];
  return [kind, ...words, ...shownStates(entry)].filter(Boolean).join(' ');
}

/** The cells of a sheet are reached by their addresses, so its rows need no place. */
export function placeOf(layout: Layout, { kind, element }: Entry): string {
  const { x, y } = layout.toShared(element.point);
  const { width, height } = layout.rectToShared(element.box);
  return kind === 'row' ? '' : `${x},${y}${kind === 'canvas' || kind === 'slider' ? ` ${width}x${height}` : ''}`;
}

/** A line outside the section for OCR carries that mark itself. */
function lineOf(layout: Layout, ref: string, entry: Entry, isUnderOcrHeading = false): string {
  const isMarked = entry.element.source === 'ocr' && !isUnderOcrHeading;
  return [ref, content(entry), isMarked && 'ocr', placeOf(layout, entry)].filter(Boolean).join(' ');
}

function windowLine({ layout, stack }: Snapshot['view'], window: WindowInfo, withPlace: boolean): string {
  const marks = [window.isFocused && 'focused', !window.isVisible && 'hidden', stack.own.includes(window) && 'yours'];
  const where = withPlace && !window.isUnplaced && describeRect(layout.rectToShared(window.area));
  return [window.id, quote(window.title), ...marks, where].filter(Boolean).join(' ');
}

function windowsLine(label: string, { view }: Snapshot, windows: readonly WindowInfo[]): string[] {
  const more = windows.length > MAX_WINDOWS ? ` and ${windows.length - MAX_WINDOWS} more` : '';
  const named = windows.slice(0, MAX_WINDOWS).map((window) => windowLine(view, window, false));
  return windows.length > 0 ? [`${label}: ${named.join(', ')}${more}`] : [];
}

function heading({ name, view }: Snapshot): string {
  const scope = view.window
    ? `window ${windowLine(view, view.window, true)}`
    : describeRect(view.layout.rectToShared(view.area));
  return `Snapshot ${name} of ${scope}`;
}

export function bounded(lines: readonly string[], maxBytes = MAX_BYTES): string {
  let bytes = 0;
  const kept = lines.filter((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes <= maxBytes;
  });
  const cut =
    kept.length < lines.length ? [`Cut: ${lines.length - kept.length} more lines. Narrow with find or region.`] : [];
  return [...kept, ...cut].join('\n');
}

export function outlineOf(snapshot: Snapshot): string {
  const { view, entries, notes } = snapshot;
  const others = view.stack.programWindows.filter(({ id }) => id !== view.window?.id);
  const lines = [heading(snapshot), ...windowsLine('Other windows', snapshot, others), ...notes];
  let windowId = view.window?.id;
  let isUnderOcrHeading = false;
  for (const [ref, entry] of entries) {
    const { window, control } = entry.element;
    if (!view.window && window?.id !== windowId) {
      lines.push(window ? `In ${windowLine(view, window, true)}:` : 'In no window:');
      windowId = window?.id;
      isUnderOcrHeading = false;
    }
    if (!control && !isUnderOcrHeading) lines.push(OCR_HEADING);
    isUnderOcrHeading = !control;
    lines.push(lineOf(view.layout, ref, entry, isUnderOcrHeading));
  }
  return bounded(lines);
}

/** Lines on the windows that opened, closed, or changed their title or focus. */
export function windowChanges(earlier: Snapshot, now: Snapshot): string[] {
  const before = earlier.view.stack.programWindows;
  const after = now.view.stack.programWindows;
  const was = (window: WindowInfo): WindowInfo | undefined => before.find(({ id }) => id === window.id);
  const differs = (window: WindowInfo, old = was(window)): boolean =>
    !!old &&
    !now.view.stack.own.includes(window) &&
    (old.title !== window.title || old.isVisible !== window.isVisible || (window.isFocused && !old.isFocused));
  return [
    ...windowsLine(
      'Opened',
      now,
      after.filter((window) => !was(window)),
    ),
    ...windowsLine(
      'Closed',
      now,
      before.filter(({ id }) => !now.view.stack.withId(id)).map((window) => ({ ...window, isFocused: false })),
    ),
    ...windowsLine(
      'Now',
      now,
      after.filter((window) => differs(window)),
    ),
  ];
}

type Listed = [ref: string, entry: Entry][];

/** What differs from any of the earlier snapshots, which have the same scope. `changed` includes what is new. */
export function differences(
  earlier: readonly Snapshot[],
  { entries }: Snapshot,
): Record<'gone' | 'changed' | 'shifted', Listed> {
  const changed: Listed = [];
  const shifted: Listed = [];
  // How OCR spells or classes one and the same text depends on a caret or a hover.
  const gist = (entry: Entry): string => (entry.element.control ? content(entry) : `${entry.value} ${entry.states}`);
  for (const [ref, entry] of entries) {
    const olds = earlier.map((snapshot) => snapshot.entries.get(ref));
    const { x, y } = entry.element.point;
    const hasMoved = ({ element: { point } }: Entry): boolean => Math.hypot(point.x - x, point.y - y) > JITTER;
    if (olds.some((old) => !old || gist(old) !== gist(entry))) changed.push([ref, entry]);
    else if (olds.some((old) => old && hasMoved(old))) shifted.push([ref, entry]);
  }
  const gone = [...new Map(earlier.flatMap((snapshot) => [...snapshot.entries]))].filter(([ref]) => !entries.has(ref));
  return { gone, changed, shifted };
}

/** A line on each of the differences. */
export function entryChanges(earlier: readonly Snapshot[], now: Snapshot): string[] {
  const { gone, changed, shifted } = differences(earlier, now);
  const lines = (listed: Listed): string[] =>
    listed.map(([ref, entry]) => {
      const mark = earlier.every(({ entries }) => entries.has(ref)) ? '~' : '+';
      return `${mark} ${lineOf(now.view.layout, ref, entry)}`;
    });
  return [
    ...(gone.length > MAX_MINOR_CHANGES
      ? [`- ${gone.length} gone: ${asRanges(gone.map(([ref]) => ref))}`]
      : gone.map(([ref, { kind, name }]) => `- ${ref} ${kind}${name && ` ${quote(name, 40)}`}`)),
    ...lines(changed),
    ...(shifted.length > MAX_MINOR_CHANGES
      ? [`~ ${shifted.length} others moved; their refs still hold`]
      : lines(shifted)),
  ];
}

function asRanges(refs: readonly string[]): string {
  const numberOf = (ref: string | undefined): number => Number(ref?.replace(/^\D+/, ''));
  const sorted = refs.toSorted((a, b) => numberOf(a) - numberOf(b));
  const follows = (at: number): boolean => numberOf(sorted[at]) === numberOf(sorted[at - 1]) + 1;
  return sorted
    .map((ref, at) => (!follows(at) ? ` ${ref}` : follows(at + 1) ? '' : `-${ref}`))
    .join('')
    .trim();
}

export const outlineOfChanges = (now: Snapshot, changes: readonly string[]): string =>
  bounded([`${heading(now)}, changes only`, ...now.notes, ...changes]);
