// A random form, which each program in forms/ shows with its own toolkit's widgets.
import type { Random } from './random.ts';

export interface Widget {
  readonly kind: string;
  readonly text: string;
  readonly x: number;
  /** The top of a widget that has a height, and the middle of one that takes its natural height. */
  readonly y: number;
  /** Zero for the natural size. */
  readonly width: number;
  readonly height: number;
  /** Any of `o` (on, or the second tab), `r` (aligned right), `f` (focused) and `s` (all selected). */
  flags: string;
  readonly label?: string;
}

const FIELDS = ['text', 'text', 'text', 'text', 'password', 'select', 'combo', 'spin'];

function randomValue(kind: string, random: Random): string {
  if (kind === 'spin') return String(random.int(0, 500));
  if (kind === 'select') return random.phrase(1);
  if (random.int(0, 2) === 0) return '';
  if (kind !== 'text') return random.phrase(1);
  const word = (): string => random.phrase(1).toLowerCase();
  return random.pick([random.phrase(1, 2), random.figure(), random.exactFigure(), `${word()}@example.org`]);
}

export function formLayout(random: Random): Widget[] {
  const widgets: Widget[] = [];
  const add = (kind: string, text: string, box: readonly number[], flags = '', label?: string): void => {
    const [x, y, width = 0, height = 0] = box;
    widgets.push({ kind, text, x, y, width, height, flags, label });
  };
  const isAbove = random.int(0, 2) === 0;
  const alignment = random.pick(['', '', 'r']);
  const colon = random.pick([':', ':', '']);
  const pitch = isAbove ? random.int(62, 68) : random.int(37, 44);
  const left = isAbove ? 20 : 170;
  let y = isAbove ? 50 : 30;
  const addField = (kind: string, width: number, height = 0): void => {
    const label = random.phrase(1, 2);
    add('label', label + colon, isAbove ? [20, y - 29] : [10, y, 152], isAbove ? '' : alignment);
    add(kind, randomValue(kind, random), [left, height ? y - 14 : y, width, height], '', label);
    y += pitch;
  };
  for (let row = 0; row < (isAbove ? 7 : 11); row++) {
    const kind = random.pick(FIELDS);
    addField(kind, kind === 'spin' ? 130 : random.pick([190, 260, 260]));
  }
  addField('multiline', 260, 66);
  for (let row = 0; row < 6; row++)
    add(row < 3 ? 'checkbox' : 'radio', random.phrase(1, 2), [500, 30 + row * 30], random.pick(['', 'o']));
  const cells = (make: () => string): string => [make(), make(), make()].join('|');
  const word = (): string => random.phrase(1);
  const rows = Array.from({ length: 4 }, () => `${word()}|${random.figure()}|${random.exactFigure()}`);
  add('tabs', cells(word), [500, 220, 370, 90], random.pick(['', 'o']));
  add('table', [cells(word), ...rows].join(';'), [500, 340, 370, 170]);
  for (const x of [500, 640]) add('button', word(), [x, 560, 120]);
  const focusable = random.pick([['text'], ['text'], ['checkbox', 'radio'], ['select', 'combo']]);
  const focused = random.pick(widgets.filter(({ kind }) => focusable.includes(kind)));
  if (focused) focused.flags += random.pick(['f', 'f', 'fs']);
  return widgets;
}

/** One line for each widget, with tabs between its parts. */
export const formFile = (widgets: readonly Widget[]): string =>
  widgets
    .map((one) => `${[one.kind, one.x, one.y, one.width, one.height, one.flags || '-', one.text].join('\t')}\n`)
    .join('');
