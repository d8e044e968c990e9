// The timeline's markup. The page has no script, and every value from a trace is escaped or made a number.
import { extname } from 'node:path';
import { centerOf, clamp, type Rect, union } from '../../base/geometry.ts';
import { describeStep } from '../../tools/script/describe-step.ts';
import type { RecordedTarget } from '../../tools/script/recording/recording.ts';
import type { Data } from '../../tools/tool.ts';
import { type Entry, isMiss, type Layer, type Screen } from './format.ts';
import { STYLE } from './timeline-style.ts';

const THUMBNAIL = { width: 240, height: 64 };
const MIN_THUMBNAIL_SPAN = 360;
const POINT_RADIUS = 7;
const MAX_SUMMARY_LENGTH = 200;

export const FIRST_ERROR_ID = 'first-error';

const escaped = (text: unknown): string => String(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const formatDuration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

const place = ({ x, y, width, height }: Rect): string => `x="${+x}" y="${+y}" width="${+width}" height="${+height}"`;

export function dataUrl(file: string, bytes: Buffer): string {
  return `data:image/${escaped(extname(file).slice(1))};base64,${bytes.toString('base64')}`;
}

export const PAGE_START = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>da-mcp trace</title><style>${STYLE}</style>\n`;

/** Each layer is in the page once, and every picture that has it refers to that. */
export function layerDefinition(layer: Layer, bytes: Buffer): string {
  return `<svg class="files"><defs><image id="${escaped(layer.file)}" ${place(layer)} href="${dataUrl(layer.file, bytes)}"/></defs></svg>\n`;
}

function marks({ point, box, path }: RecordedTarget): string {
  const line = path?.map(({ x, y }) => `${+x},${+y}`).join(' ');
  return [
    box && `<rect class="mark" ${place(box)}/>`,
    point && !box && `<circle class="mark" cx="${+point.x}" cy="${+point.y}" r="${POINT_RADIUS}"/>`,
    line && `<polyline class="mark" points="${line}"/>`,
  ]
    .filter(Boolean)
    .join('');
}

function picture(screen: Screen, targets: readonly RecordedTarget[], view: Rect, label: string): string {
  const layers = screen.map(({ file }) => `<use href="#${escaped(file)}"/>`).join('');
  const viewBox = [view.x, view.y, view.width, view.height].map(Math.round).join(' ');
  return `<svg role="img" aria-label="${label}" viewBox="${viewBox}" width="${+screen[0].width}">${layers}${targets.map(marks).join('')}</svg>`;
}

/** The surroundings of the targets, in the thumbnail's shape. */
function closeUp([whole]: Screen, targets: readonly RecordedTarget[]): Rect {
  const boxes = targets.flatMap(
    ({ box, point, window }) => box ?? (point ? { ...point, width: 1, height: 1 } : (window?.area ?? [])),
  );
  if (boxes.length === 0) return whole;
  const subject = union(boxes);
  const ratio = THUMBNAIL.width / THUMBNAIL.height;
  const width = Math.min(whole.width, Math.max(MIN_THUMBNAIL_SPAN, subject.width * 1.4, subject.height * ratio));
  const height = Math.max(width / ratio, subject.height);
  const { x, y } = centerOf(subject);
  return {
    x: clamp(x - width / 2, whole.x, whole.x + whole.width - width),
    y: clamp(y - height / 2, whole.y, whole.y + whole.height - height),
    width,
    height,
  };
}

function figure(screen: Screen | undefined, targets: readonly RecordedTarget[], caption: string): string {
  return screen
    ? `<figure><figcaption>${caption}</figcaption>${picture(screen, targets, screen[0], caption)}</figure>`
    : '';
}

export interface StepView {
  readonly entry: Entry;
  /** The markup of its own steps. */
  readonly steps: readonly string[];
  /** The pictures that it returned, as data URLs. */
  readonly images: readonly string[];
  readonly isFirstError: boolean;
  /** It is open from the start, as it holds the first error. */
  readonly isOpen: boolean;
}

function heading({ tool, arguments: args, targets = [], error }: Entry, stepCount: number): string {
  if (!tool) return 'The screen at the end';
  const given = typeof args === 'object' && args !== null ? (args as Data) : {};
  const locator = given.name === undefined ? targets[0]?.locator : undefined;
  const remarks = [locator && `${locator.kind} ${JSON.stringify(locator.name)}`, stepCount > 0 && `${stepCount} steps`];
  const remark = remarks.filter(Boolean).join(', ');
  const cause = error ? `<br>${escaped(String(error.message).split('\n')[0].slice(0, MAX_SUMMARY_LENGTH))}` : '';
  return `<code>${escaped(describeStep(tool, given).slice(0, MAX_SUMMARY_LENGTH))}</code> <small>${escaped(remark)}</small>${cause}`;
}

function texts({ tool, arguments: args, result, error }: Entry): string {
  if (!tool) return '';
  const { code } = (args ?? {}) as Data;
  const numbered =
    typeof code === 'string' && code.split('\n').map((line, at) => `${String(at + 1).padStart(3)}  ${line}`);
  const outcome = error?.message ?? (typeof result === 'string' ? result : JSON.stringify(result));
  return `<pre>${escaped(numbered ? numbered.join('\n') : JSON.stringify(args))}</pre><pre class="outcome">${escaped(outcome)}</pre>`;
}

export function stepHtml({ entry, steps, images, isFirstError, isOpen }: StepView): string {
  const { number, time, durationMs, tool, screen, screenAfter, targets = [], error } = entry;
  const shown = screenAfter ?? screen;
  const thumbnail = shown && picture(shown, targets, closeUp(shown, screenAfter ? [] : targets), 'The target');
  const summary = [
    `<small title="${escaped(time)}">${escaped(number)}</small>`,
    `<span>${heading(entry, steps.length)}</span>`,
    `<small>${durationMs === undefined ? '' : formatDuration(durationMs)}</small>`,
    thumbnail ?? '',
  ];
  const body = [
    ...steps,
    texts(entry),
    figure(screenAfter, targets, 'The screen after the failure'),
    steps.length > 0 ? '' : figure(screen, targets, tool ? 'The screen before' : 'The screen at the end'),
    ...images.map(
      (url) => `<figure><figcaption>Returned</figcaption><img loading="lazy" alt="Returned" src="${url}"></figure>`,
    ),
  ];
  const kind = error ? ` class="${isMiss(entry) ? 'miss' : 'failed'}"` : '';
  const attributes = `${kind}${isFirstError ? ` id="${FIRST_ERROR_ID}"` : ''}${isOpen || !tool ? ' open' : ''}`;
  return `<details${attributes}><summary>${summary.join('')}</summary><div>${body.join('')}</div></details>\n`;
}
