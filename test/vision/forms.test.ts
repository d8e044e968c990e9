import { expect, test } from 'vitest';
import { scoreForm } from '../../scripts/screens/form-score.ts';
import { contentOf } from '../../src/vision/forms/content.ts';
import { sharedGray, updateGray } from '../../src/vision/gray.ts';
import { decodePicture, toFrame } from '../../src/vision/picture.ts';
import { textAt } from '../desktops/fixtures.ts';
import { drawing, labelledPictures, startReader } from './pictures.ts';

const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
const field = (x, y) => box(x, y, 200, 24, '#888') + box(x + 1, y + 1, 198, 22, '#fff');
const fieldsOf = (elements) => elements.filter((one) => one.field).map(({ field, text }) => [field.label?.text, text]);

test('reads the forms of seven toolkits, and loads no other language for them', async () => {
  const { read, packsLoaded } = startReader();
  const verdicts = [];
  for (const { picture, labels } of labelledPictures('forms')) verdicts.push(...scoreForm(labels, await read(picture)));
  const bars = {
    labelled: 0.97,
    genuine: 0.97,
    type: 0.97,
    value: 0.93,
    toggle: 0.93,
    label: 0.97,
    cell: 0.9,
    tab: 0.85,
  };
  for (const [measure, bar] of Object.entries(bars)) {
    const all = verdicts.filter((verdict) => verdict.measure === measure);
    const wrong = all.filter(({ isRight }) => !isRight).map(({ detail }) => detail);
    expect(1 - wrong.length / all.length, `${measure}: ${wrong.join('\n')}`).toBeGreaterThanOrEqual(bar);
  }
  expect(packsLoaded()).toEqual([]);
});

test('a caret and a selection are no part of a value, and a label that touches its field stays apart', async () => {
  const shapes = [
    textAt(62, 37, 'Empty:') + field(112, 20) + box(116, 23, 1, 18, '#000'),
    textAt(50, 67, 'Amount:') + field(112, 50) + textAt(115, 67, '-3.50') + box(152, 53, 1, 18, '#000'),
    textAt(70, 97, 'Town:') +
      field(112, 80) +
      box(115, 83, 35, 18, '#36c') +
      '<text x="115" y="97" fill="#fff">Lima</text>',
  ];
  const picture = await drawing(shapes.join(''), '#d9d9d9');
  const { read } = startReader();
  expect(fieldsOf(await read(picture))).toEqual([
    ['Empty', ''],
    ['Amount', '-3.50'],
    ['Town', 'Lima'],
  ]);
  const again = await read(picture, {}, (reading) =>
    Promise.all(
      reading
        .elements()
        .filter((one) => one.field)
        .map((one) => reading.readField(one)),
    ),
  );
  expect(again.map(([likeliest]) => likeliest)).toEqual(['', '-3.50', 'Lima']);
});

test('a tall letter on the baseline is no caret, but a bar that reaches below it is', async () => {
  const area = { x: 0, y: 0, width: 600, height: 400 };
  // In Tk's bitmap font, the l of "Delete" is a plain bar that is taller than the capital.
  async function hasCaret(depth) {
    const word = textAt(20, 37, 'De') + box(42, 24, 1, 13 + depth, '#000') + textAt(45, 37, 'ete');
    const gray = sharedGray(area);
    updateGray(gray, toFrame(await decodePicture(await drawing(word)), area));
    return contentOf(gray, { x: 10, y: 18, width: 80, height: 28 }, 13).hasCaret;
  }
  expect([await hasCaret(0), await hasCaret(3)]).toEqual([false, true]);
});

test('the open list of a drop-down holds menu items, and is no field', async () => {
  const select = `${textAt(30, 37, 'Country:')}${field(112, 20)}<path d="M296 30h10l-5 5z"/>`;
  const options = ['Austria', 'Brazil', 'Peru'];
  const list = box(112, 44, 200, 62, '#000') + box(113, 45, 198, 60, '#fff') + box(113, 45, 198, 20, '#ccc');
  const texts = options.map((text, row) => textAt(116, 60 + 20 * row, text)).join('');
  const elements = await startReader().read(await drawing(select + list + texts, '#d9d9d9'));
  expect(elements.filter((one) => one.field).map(({ field }) => field.type)).toEqual(['select']);
  expect(elements.filter(({ kind }) => kind === 'menu-item').map(({ text }) => text)).toEqual(options);
});

test.for([11, 13.33, 15])('keeps digits that repeat, at %d pixels', async (size) => {
  const values = ['11', '77', '111', '711', '755', '1117', '21.11', '111.4'];
  const texts = values.map((value, row) => `<text x="30" y="${30 + 40 * row}" font-size="${size}">${value}</text>`);
  expect((await startReader().read(await drawing(texts.join('')))).map(({ text }) => text)).toEqual(values);
});

test('keeps signs, points and underscores', async () => {
  const values = ['-3.50', '10.22.21.15', '5.8', '7.4', '1.1', '-7.16', 'backup.tar.gz', 'MAX_RETRIES', '66a4dd27d309'];
  const picture = await drawing(values.map((value, row) => textAt(30, 30 + 40 * row, value)).join(''));
  expect((await startReader().read(picture)).map(({ text }) => text)).toEqual(values);
});
