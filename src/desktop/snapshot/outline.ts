// A snapshot as text: one short line for each thing.
import { quote } from '../../base/errors.ts';
import { describeRect } from '../../base/geometry.ts';
import type { WindowInfo } from '../engine.ts';
import type { Layout } from '../layout.ts';
import { type Item, LONGEST_SHOWN } from './item.ts';
import type { Snapshot } from './snapshots.ts';

const MOST_BYTES = 24_000;
const MOST_WINDOWS = 12;
/** More than this many gone or moved things are only counted. */
const MOST_MINOR = 8;

function content({ kind, name, value, states }: Item): string {
  const told = states.filter((state) => state !== 'multiline');
  return [kind, name && quote(name, LONGEST_SHOWN), value && `=${quote(value, LONGEST_SHOWN)}`, ...told]
    .filter(Boolean)
    .join(' ');
}

function place(layout: Layout, { kind, point, box }: Item): string {
  const [{ x, y }, { width, height }] = [layout.toShared(point), layout.rectToShared(box)];
  return `${x},${y}${kind === 'canvas' || kind === 'slider' ? ` ${width}x${height}` : ''}`;
}

export const lineOf = (layout: Layout, ref: string, item: Item): string =>
  `${ref} ${content(item)} ${place(layout, item)}`;

function windowLine({ layout, stack }: Snapshot['view'], window: WindowInfo, withPlace: boolean): string {
  const marks = [window.isFocused && 'focused', !window.isVisible && 'hidden', stack.own.includes(window) && 'yours'];
  const where = withPlace && !window.isUnplaced && describeRect(layout.rectToShared(window.area));
  return [window.id, quote(window.title), ...marks, where].filter(Boolean).join(' ');
}

const programWindows = ({ view }: Snapshot): WindowInfo[] => view.stack.windows.filter(({ isShell }) => !isShell);

function windowsLine(label: string, { view }: Snapshot, windows: readonly WindowInfo[]): string[] {
  const more = windows.length > MOST_WINDOWS ? ` and ${windows.length - MOST_WINDOWS} more` : '';
  const named = windows.slice(0, MOST_WINDOWS).map((window) => windowLine(view, window, false));
  return windows.length > 0 ? [`${label}: ${named.join(', ')}${more}`] : [];
}

function heading({ name, view }: Snapshot): string {
  const scope = view.window
    ? `window ${windowLine(view, view.window, true)}`
    : describeRect(view.layout.rectToShared(view.area));
  return `Snapshot ${name} of ${scope}`;
}

function bounded(lines: readonly string[]): string {
  let bytes = 0;
  const kept = lines.filter((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes <= MOST_BYTES;
  });
  const cut = kept.length < lines.length ? [`Cut: ${lines.length - kept.length} more lines. Narrow with region.`] : [];
  return [...kept, ...cut].join('\n');
}

export function outlineOf(snapshot: Snapshot): string {
  const { view, items, notes } = snapshot;
  const lines = [
    heading(snapshot),
    ...windowsLine(
      'Other windows',
      snapshot,
      programWindows(snapshot).filter(({ id }) => id !== view.window?.id),
    ),
    ...notes,
  ];
  let current = view.window?.id;
  for (const [ref, item] of items) {
    if (!view.window && item.window?.id !== current)
      lines.push(item.window ? `In ${windowLine(view, item.window, true)}:` : 'In no window:');
    current = item.window?.id;
    lines.push(lineOf(view.layout, ref, item));
  }
  return bounded(lines);
}

/** Lines on the windows that opened, closed, or changed their title or focus. */
export function windowChanges(earlier: Snapshot, now: Snapshot): string[] {
  const [before, after] = [programWindows(earlier), programWindows(now)];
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

/** Lines on what differs from any of the earlier snapshots, which have the same scope. */
export function itemChanges(earlier: readonly Snapshot[], { view: { layout }, items }: Snapshot): string[] {
  const [changed, shifted] = [[] as string[], [] as string[]];
  for (const [ref, item] of items) {
    const olds = earlier.map((snapshot) => snapshot.items.get(ref));
    // How OCR spells or classes one and the same text depends on a caret or a hover.
    const told = (one: Item): string => (one.sighting ? one.states.join() : content(one));
    const distance = (old: Item): number => Math.hypot(old.point.x - item.point.x, old.point.y - item.point.y);
    if (olds.includes(undefined)) changed.push(`+ ${lineOf(layout, ref, item)}`);
    else if (olds.some((old) => old && told(old) !== told(item))) changed.push(`~ ${lineOf(layout, ref, item)}`);
    else if (olds.some((old) => old && distance(old) > 4)) shifted.push(`~ ${lineOf(layout, ref, item)}`);
  }
  const gone = [...new Map(earlier.flatMap((snapshot) => [...snapshot.items]))].filter(([ref]) => !items.has(ref));
  return [
    ...(gone.length > MOST_MINOR
      ? [`- ${gone.length} gone: ${asRanges(gone.map(([ref]) => ref))}`]
      : gone.map(([ref, { kind, name }]) => `- ${ref} ${kind}${name && ` ${quote(name, 40)}`}`)),
    ...changed,
    ...(shifted.length > MOST_MINOR ? [`~ ${shifted.length} others moved; their refs still hold`] : shifted),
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
