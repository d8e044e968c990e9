import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery } from '../../src/vision/match/query.ts';
import { findMatches } from '../../src/vision/match/search.ts';
import { transcriptOf, weighLooks } from '../../src/vision/ocr/transcript.ts';

/** A line of 10-pixel characters. */
function element(text, y = 0) {
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => ({
    text: word,
    box: { x: index * 10, y, width: word.length * 10, height: 14 },
  }));
  return {
    kind: 'label',
    text,
    confidence: 1,
    box: { x: 0, y, width: text.length * 10, height: 14 },
    readings: [words],
  };
}

const finds = (query, shown, fuzzy) => findMatches([element(shown)], parseQuery(query, fuzzy)).length > 0;

test.for([
  ['save as', 'Save As…'],
  ['Name:', 'NAME'],
  ['Sign in', 'Signin'],
  ['File 101', 'Fi1e lO1'],
  ['Öffnen', 'Offnen'],
  ['Zurück', 'Zuriick'],
  ['warn', 'logger.warn("x")'],
  ['$1,250.75', '$1, 250.75'],
  ['March 5, 2027', 'March 5 2027'],
  ['2027', '2027-01-02'],
  ['設定', 'システム 設 定 を開く'],
  ['+', '+'],
])('%j is found in %j', ([query, shown]) => {
  expect(finds(query, shown)).toBe(true);
});

test.for([
  ['Save', 'Unsaved'],
  ['Save', 'Saved'],
  ['Don', "Don't save"],
  ['C++', 'C'],
  ['3', '13'],
  ['5', '2.5'],
  ['5', '-5'],
  ['-5', '5'],
  ['15', '1.5'],
  ['1.5', '15'],
  ['12', '1 2'],
  ['Page 1', 'Page 10'],
])('%j is not found in %j', ([query, shown]) => {
  expect(finds(query, shown)).toBe(false);
});

test('fuzzy forgives slips in letters only', async () => {
  expect(['Prefrences', 'Preferneces', 'Prefer'].map((query) => finds(query, 'Preferences', true))).toEqual([
    true,
    true,
    false,
  ]);
  expect(finds('Svae', 'Save', true)).toBe(true);
  const number = fc.integer({ min: 0, max: 99_999 });
  await fc.assert(
    fc.property(number, number, (a, b) => finds(`Invoice number ${a}`, `Invoice number ${b}`, true) === (a === b)),
  );
});

test('a phrase goes on to the next line, but not to a distant one', () => {
  const lines = (gap) => [element('read the long'), element('report today', gap)];
  expect(findMatches(lines(18), parseQuery('long report'))).toMatchObject([
    { text: 'long report', center: { x: 30, y: 25 } },
  ]);
  expect(findMatches(lines(60), parseQuery('long report'))).toEqual([]);
});

test('any text that is a query finds itself, as a whole', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 30 }), (text) => {
      const shown = `a${text}`.normalize('NFC');
      expect(findMatches([element(shown)], parseQuery(shown))[0].rank).toBe(0);
    }),
  );
});

test('of several looks, only one reading of a number stands', () => {
  const look = (text, confidence) => transcriptOf([{ text, confidence, left: 0, right: 9 }]);
  const { words, alternatives } = weighLooks([
    look('Total 6147', 0.9),
    look('Total 61.47', 0.85),
    look('Tota! 61.47', 0.8),
  ]);
  expect([words, ...alternatives].map(([{ text }]) => text)).toEqual(['Total 61.47', 'Tota! 61.47']);
});
