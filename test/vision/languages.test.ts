import { expect, test } from 'vitest';
import { textAt } from '../desktops/fixtures.ts';
import { drawing, labelledPictures, startReader } from './pictures.ts';

const bare = (text) => text.normalize('NFKC').replace(/[\s:]/g, '');
const textsOf = (elements) => elements.map(({ text }) => text);
const ENGLISH_LINES = ['Recent documents', 'Shared with everyone', 'Quarterly report', 'Holiday pictures', 'Downloads'];
const listing = (lines) => drawing(lines.map((line, row) => textAt(30, 30 + 40 * row, line)).join(''));

test('finds the language of each screen in turn, with no setting', async () => {
  const { read } = startReader();
  for (const { name, picture, labels } of labelledPictures('languages')) {
    const texts = textsOf(await read(picture)).map(bare);
    const wanted = labels.widgets
      .filter(({ kind }) => /label|button|checkbox|radio/.test(kind))
      .map(({ text }) => bare(text));
    const missed = wanted.filter((text) => !texts.includes(text));
    expect(missed.length / wanted.length, `${name}: ${missed}`).toBeLessThanOrEqual(0.25);
  }
});

test('one foreign word on an English screen is read once the query is in its script', async () => {
  const { read, packsLoaded } = startReader();
  const picture = await listing([...ENGLISH_LINES, 'Счета']);
  await read(picture);
  expect(packsLoaded()).toEqual([]);
  expect(textsOf(await read(picture, { hint: 'Отчёт' }))).toEqual([...ENGLISH_LINES, 'Счета']);
  expect(packsLoaded()).toEqual(['rus']);
});

test.for([{ lang: 'deu' }, { locale: 'de_AT.UTF-8' }])('%o gives a lone word its accents', async (options) => {
  const lines = [...ENGLISH_LINES, 'Größe'];
  expect(textsOf(await startReader(options).read(await listing(lines)))).toEqual(lines);
});

test('a line may mix scripts', async () => {
  const lines = ['Открыть файл в Firefox', 'Сохранить изменения', 'Параметры печати'];
  expect(textsOf(await startReader().read(await listing(lines)))).toEqual(lines);
});
