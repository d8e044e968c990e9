// No text makes a parser of ours fail in any way but its own.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DaError, UsageError } from '../../src/base/errors.ts';
import { Secrets } from '../../src/base/secrets.ts';
import { readSettings, SETTINGS } from '../../src/base/settings.ts';
import { parseToolArguments } from '../../src/cli/call.ts';
import { parseChord } from '../../src/desktop/input/keys.ts';
import { typeableCharacters } from '../../src/desktop/input/typing.ts';
import { expandExec, parseEntry } from '../../src/engines/linux/desktop-entries.ts';
import { parseQuery } from '../../src/vision/match/query.ts';
import { parseLanguages } from '../../src/vision/ocr/languages.ts';
import { parseHocr } from '../../src/vision/ocr/recogniser.ts';

const PIECES = [
  ...'+-=%\\"\' \n\r\t\0[]{}<>&;:,./x10é😀\ufeff\ud800',
  '--',
  '__proto__',
  'constructor',
  'ctrl',
  '%f',
  '%e2%82',
  '[Desktop Entry]\n',
  'Exec=',
  "<span class='ocrx_word' title='bbox 1 2 3 4; x_wconf 9'>",
  '</span>',
  '&#x110000;',
  'http://',
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 3 })), { maxLength: 30 })
  .map((parts) => parts.join(''));

test.for(
  Object.entries({
    'a chord': (given) => parseChord(given),
    'a query': (given) => parseQuery(given, true),
    'text to type': typeableCharacters,
    languages: parseLanguages,
    hOCR: parseHocr,
    'a desktop entry': parseEntry,
    'an Exec line': (given) => expandExec(given, ['file']),
    'a secret': (given, other) => new Secrets({ DA_MCP_SECRET_X: given }).mask(other + given),
    'a command line': (given, other) => parseToolArguments([`--${given}`, ...other.split(' ')], { properties: {} }),
    ...Object.fromEntries(
      Object.values(SETTINGS).map(({ variable }) => [variable, (given) => readSettings({ [variable]: given })]),
    ),
  }),
)('%s', async ([, parse]) => {
  await fc.assert(
    fc.property(text, text, (given, other) => {
      try {
        expect(parse(given, other)).toBeDefined();
      } catch (error) {
        if (!(error instanceof DaError || error instanceof UsageError)) throw error;
      }
    }),
    { seed: 10, numRuns: import.meta.env.MODE === 'soak' ? 5000 : 100 },
  );
});
