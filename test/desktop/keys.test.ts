import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DaError } from '../../src/base/errors.ts';
import { parseChord } from '../../src/desktop/input/keys.ts';

const spelled = (chord, modifiers) => parseChord(chord, modifiers).map((key) => Object.values(key)[0]);

test.for([
  ['Ctrl+C', ['Control', 'c']],
  ['cmd + SHIFT + t', ['Meta', 'Shift', 't']],
  ['ctrl++', ['Control', '+']],
  ['+', ['+']],
  [' ', [' ']],
  ['page_down', ['PageDown']],
  ['F4+alt', ['Alt', 4]],
  ['ctrl+control+minus', ['Control', '-']],
  ['É', ['é']],
])('reads %j', ([chord, keys]) => {
  expect(spelled(chord)).toEqual(keys);
});

test('adds modifiers before the chord', () => {
  expect(spelled('shift+a', ['Ctrl', 'shift'])).toEqual(['Control', 'Shift', 'a']);
});

test.for(['ctrl+', 'F25', 'hello', 'constructor', '\n'])('refuses %j', (chord) => {
  expect(() => parseChord(chord)).toThrow(/^INVALID_ARGUMENT/);
});

test('any text is a chord or a clear error', async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.oneof(fc.constantFrom('+', 'ctrl', ' '), fc.string({ unit: 'binary', maxLength: 1 })) }),
      (chord) => {
        try {
          return parseChord(chord).length > 0;
        } catch (error) {
          return error instanceof DaError;
        }
      },
    ),
  );
});
