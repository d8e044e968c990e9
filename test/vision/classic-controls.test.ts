// Controls as GTK 2 and Motif draw them.
import { expect, test } from 'vitest';
import { textAt } from '../desktops/fixtures.ts';
import { drawing, startReader } from './pictures.ts';

const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
const bevel = (x, y, width, height, [upper, lower, fill]) =>
  box(x, y, width, height, lower) +
  box(x, y, width - 1, 2, upper) +
  box(x, y, 2, height - 1, upper) +
  box(x + 2, y + 2, width - 4, height - 4, fill);
const textsOf = async (shapes, background) =>
  (await startReader().read(await drawing(shapes.join(''), background))).filter(({ kind }) => kind !== 'icon');

test('reads a checkbox in a highlighted row', async () => {
  const row = (y, name, tick) =>
    `${box(20, y, 400, 25, '#4b6983')}${box(24, y + 6, 13, 13, '#fff')}${box(25, y + 7, 11, 11, '#4b6983')}
    <path d="M27 ${y + 12}l3 3l4 -6" fill="none" stroke="${tick}" stroke-width="1.4"/><text x="45" y="${y + 17}" font-size="14.67" fill="#fff">${name}</text>`;
  const texts = await textsOf([row(20, 'Crossfade', '#fff'), row(100, 'Echo', 'none')], '#fff');
  expect(texts.map(({ text, toggle }) => [text, toggle?.isChecked])).toEqual([
    ['Crossfade', true],
    ['Echo', false],
  ]);
});

test("reads Motif's grey fields without their caret, and a box that is pressed in as checked", async () => {
  const field = (y) => bevel(150, y, 70, 28, ['#838383', '#f5f5f5', '#e5e5e5']);
  const caret = (x, y) => box(x, y, 1, 15, '#000') + box(x - 2, y, 5, 1, '#000') + box(x - 2, y + 14, 5, 1, '#000');
  const texts = await textsOf(
    [
      textAt(60, 39, 'Tab spacing') + field(20) + textAt(156, 39, '8') + caret(168, 27),
      textAt(90, 79, 'Margin') + field(60) + caret(157, 67),
      bevel(40, 120, 12, 12, ['#dfdfdf', '#616161', '#b3b3b3']) + textAt(58, 131, 'Emulate tabs'),
      bevel(40, 160, 12, 12, ['#616161', '#dfdfdf', '#989898']) + textAt(58, 171, 'Use tab characters'),
    ],
    '#b3b3b3',
  );
  expect(texts.flatMap(({ field, text }) => (field ? [[field.label?.text, text]] : []))).toEqual([
    ['Tab spacing', '8'],
    ['Margin', ''],
  ]);
  expect(texts.flatMap(({ toggle }) => toggle?.isChecked ?? [])).toEqual([false, true]);
});

test("an icon is no part of a button's text, but a letter in another colour is part of its line", async () => {
  const button = (y, width, icon, name) =>
    box(20, y, width, 27, '#000') +
    box(20, y, width - 1, 26, '#fff') +
    box(21, y + 1, width - 2, 25, '#dadada') +
    icon +
    textAt(42, y + 19, name);
  const texts = await textsOf(
    [
      button(20, 58, box(27, 27, 12, 15, '#555') + box(30, 34, 6, 2, '#dadada'), 'New'),
      button(70, 84, box(27, 77, 12, 15, '#555'), 'Remove'),
      button(
        120,
        70,
        '<path d="M29 130l6 6m0 -6l-6 6" stroke="#555" stroke-width="2.4" stroke-linecap="round"/>',
        'Close',
      ),
      '<text x="20" y="200"><tspan fill="#c33" font-weight="bold">A</tspan> short guide</text>',
    ],
    '#dadada',
  );
  expect(texts.flatMap(({ kind, text }) => (text === 'x' ? [] : `${kind} ${text}`))).toEqual([
    'button New',
    'button Remove',
    'button Close',
    'label A short guide',
  ]);
});
