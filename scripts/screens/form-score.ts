// Scores the elements read from a form against what its program reported.
import { centerOf, contains, grown, intersection, type Rect } from '../../src/base/geometry.ts';
import type { Element } from '../../src/vision/elements.ts';
import type { FormLabels } from './form-screens.ts';

export interface Verdict {
  readonly measure: string;
  readonly isRight: boolean;
  readonly detail: string;
}

type Widget = FormLabels['widgets'][number];

const FIELDS = ['text', 'password', 'multiline', 'select', 'combo', 'spin'];

const rectOf = ({ box: [x, y, width, height] }: Widget): Rect => ({ x, y, width, height });
/** As a query is compared: without spaces, case or marks, and with I, l and 1 alike. */
const looseOf = (text = ''): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/[l1]/g, 'i');

function scoreWidget(widget: Widget, inside: readonly Element[]): [measure: string, isRight: boolean][] {
  const { kind, text, flags, label } = widget;
  const named = (name: string): Element | undefined => inside.find((one) => looseOf(one.text) === looseOf(name));
  if (FIELDS.includes(kind)) {
    const element = inside.find(({ field }) => field);
    if (!element?.field) return [['labelled', false]];
    const type = kind === 'combo' ? 'select' : kind === 'password' && !text ? 'text' : kind;
    return [
      ['labelled', looseOf(element.field.label?.text) === looseOf(label)],
      ['type', element.field.type === type],
      ['value', element.text === (kind === 'password' ? '•'.repeat(text.length) : text)],
    ];
  }
  if (kind === 'tabs')
    return text
      .split('|')
      .map((title, at) => ['tab', named(title)?.tab?.isSelected === (at === Number(flags.includes('o')))]);
  if (kind === 'table') {
    return text.split(';').flatMap((line, row) =>
      line.split('|').flatMap((cell, column): [string, boolean][] => {
        const found = inside.find((one) => one.cell?.row === row && one.cell.column === column);
        return [
          ['cell', found !== undefined],
          ['cellText', inside.some((one) => one.text === cell)],
        ];
      }),
    );
  }
  if (kind === 'checkbox' || kind === 'radio')
    return [['toggle', named(text)?.kind === kind && named(text)?.toggle?.isChecked === flags.includes('o')]];
  return [[kind, named(text)?.kind === kind]];
}

export function scoreForm({ widgets }: FormLabels, elements: readonly Element[]): Verdict[] {
  const describe = ({ kind, text, field, toggle, tab, cell }: Element): string =>
    [
      field?.type ?? kind,
      JSON.stringify(text),
      field?.label?.text,
      toggle?.isChecked,
      tab?.isSelected,
      cell?.row,
      cell?.column,
    ]
      .filter((part) => part !== undefined)
      .join(' ');
  const verdicts = widgets.flatMap((widget) => {
    const inside = elements.filter(({ box }) => contains(grown(rectOf(widget), 2), centerOf(box)));
    const detail = `${widget.kind} ${widget.flags} "${widget.text.slice(0, 30)}" ${widget.label ?? ''} at ${widget.box}: ${inside.map(describe).join('; ')}`;
    return scoreWidget(widget, inside).map(([measure, isRight]) => ({ measure, isRight, detail }));
  });
  const real = widgets.filter(({ kind }) => FIELDS.includes(kind)).map(rectOf);
  const genuine = elements
    .filter(({ field }) => field)
    .map((one) => ({
      measure: 'genuine',
      isRight: real.some((box) => intersection(box, one.box)),
      detail: `${describe(one)} at ${Object.values(one.box)}`,
    }));
  return [...verdicts, ...genuine];
}
