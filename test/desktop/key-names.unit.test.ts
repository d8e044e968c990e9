import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import x11 from 'x11';
import { DaError } from '../../src/base/errors.ts';
import { parseChord } from '../../src/desktop/input/keys.ts';

test.for([
  ['ctrl-a', 'Control+a'],
  ['Ctrl-Shift-T', 'Control+Shift+t'],
  ['alt-l', 'Alt+l'],
  ['ctrl-left', 'Control+ArrowLeft'],
  ['ctrl-page-down', 'Control+PageDown'],
  ['ctrl--', 'Control+minus'],
  ['ctrl+shift-tab', 'Control+Shift+Tab'],
  ['alt-gr', 'AltGraph'],
  ['Alt_L', 'Alt'],
  ['ISO_Left_Tab', 'Shift+Tab'],
  ['ctrl+ISO_Left_Tab', 'Control+Shift+Tab'],
  ['XF86AudioPlay', 'MediaPlayPause'],
  ['XF86AudioRaiseVolume', 'VolumeUp'],
  ['KP_Enter', 'NumpadEnter'],
  ['Page_Down', 'PageDown'],
  ['eacute', 'é'],
  ['Udiaeresis', 'ü'],
])('%s is %s', ([given, meant]) => {
  expect(parseChord(given)).toEqual(parseChord(meant));
});

test("every ASCII character is taken by the name that X11's own table has for it", () => {
  const names = Object.entries(x11.keySyms).filter(([, { code }]) => code >= 0x20 && code < 0x7f);
  expect(names.length).toBeGreaterThanOrEqual(95);
  for (const [name, { code }] of names)
    expect(parseChord(name.replace('XK_', '')), name).toEqual([{ character: String.fromCharCode(code).toLowerCase() }]);
});

test.for(['a-b', 'ctrl-nothing', 'qacute', 'XF86Nothing', 'ctrl-'.repeat(50_000)])('refuses unknown key %#', (key) => {
  expect(() => parseChord(key)).toThrow(/^INVALID_ARGUMENT/);
});

test('any text gives keys or a clear refusal', () => {
  const piece = fc.oneof(
    fc.constantFrom('ctrl', 'shift', '-', '+', '_', ' ', 'acute', 'KP'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        return parseChord(pieces.join('')).length > 0;
      } catch (error) {
        return error instanceof DaError;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
