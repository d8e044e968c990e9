import { expect, test } from 'vitest';
import { packForLocale, packsForText, packsForWord } from '../../src/vision/languages/catalogue.ts';
import { bestReading, mergeReadings } from '../../src/vision/languages/merge.ts';
import { mendSpelling } from '../../src/vision/ocr/spelling.ts';
import { textOf, transcriptOf } from '../../src/vision/ocr/transcript.ts';

const reading = (...words) =>
  transcriptOf(words.map(([text, confidence], at) => ({ text, confidence, left: 100 * at, right: 100 * at + 80 })));

test.for([
  ['3f71c632c0cO', '3f71c632c0c0'],
  ['3f45f08e9F7F', '3f45f08e9f7f'],
  ['(66a4dd27d3O9)', '(66a4dd27d309)'],
  ...['B2B4all', 'x86_64', 'A1b2C3d4', 'i18n', 'a1b2c3z4', 'PO-8632', 'decoded', 'user1@a2b3.de'].map((text) => [
    text,
    text,
  ]),
])('%s is spelled %s', ([read, spelled]) => {
  expect(textOf(mendSpelling(reading([read, 0.8]).words))).toBe(spelled);
});

test('a text or a locale names the packs that it may need', () => {
  expect(
    ['Save 3', '保存する', '保存', '저장', 'Größe', 'Gro\u0308ße', 'Błąd'].map((text) => packsForText(text).join()),
  ).toEqual(['', 'jpn', 'chi_sim,jpn,chi_tra', 'kor', 'deu', 'deu', 'pol']);
  expect(['en_US.UTF-8', 'C', '', 'zh-Hant-HK', 'zh_CN', 'pt-BR', 'constructor'].map(packForLocale)).toEqual([
    undefined,
    undefined,
    undefined,
    'chi_tra',
    'chi_sim',
    'por',
    undefined,
  ]);
});

test('the words of English programs speak for no other language', () => {
  const words =
    'File Edit View Help options configuration selection data image manage cancel print document window'.split(' ');
  expect(words.flatMap(packsForWord)).toEqual([]);
  expect(['Einstellungen', 'Fichier:', 'ustawienia'].map(packsForWord)).toEqual([['deu'], ['fra'], ['pol']]);
});

test('each word of a mixed line comes from the model that read it better', () => {
  const english = reading(['OTKpbITb', 0.5], ['Firefox', 0.91]);
  const russian = reading(['Открыть', 0.8], ['Нгеюх', 0.5]);
  expect(bestReading(english, [russian])).toBe(0);
  expect(textOf(mergeReadings(english, russian).words)).toBe('Открыть Firefox');
  expect(bestReading(reading(['Copy', 0.9]), [reading(['Сору', 0.82])])).toBe(-1);
});
