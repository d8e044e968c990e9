import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { FUNCTION_KEYS, KEYPAD_DIGITS, Mac, VK } from '../../../../src/engines/macos/constants.ts';
import { loadFrameworks } from '../../../../src/engines/macos/frameworks.ts';
import { PROTOTYPES, VARIABLES } from '../../../../src/engines/macos/prototypes.ts';

const HEADERS = ['Carbon/Carbon', 'IOKit/hidsystem/ev_keymap', 'libproc', 'objc/runtime'];
const IN_NO_HEADER = /^(_AX|responsibility_|objc_msgSend|objc_autoreleasePool)/;
/** A type's size, and above that whether it holds floating-point numbers, which go in other registers. */
const KINDS = {
  ...{ void: 0, bool: 1, uchar: 1, short: 2, ushort: 2, int: 4, uint: 4, long: 8, ulong: 8, ref: 8, text: 8, bytes: 8 },
  ...{ range: 16, float: 104, double: 108, point: 116, rect: 132 },
};
const SHAPE = `template <class T> constexpr int kind = sizeof(T); template <> constexpr int kind<void> = 0;
  ${['float', 'double', 'CGPoint', 'CGRect'].map((type) => `template <> constexpr int kind<${type}> = 100 + sizeof(${type});`).join(' ')}
  template <int... K> struct Shape {};
  template <class R, class... A> constexpr bool has(R (*)(A...), Shape<kind<R>, kind<A>...>) { return true; }`;
const FUNCTIONS = Object.values(PROTOTYPES).flatMap(Object.entries);

test('constants and functions are as the SDK has them', () => {
  const constants = [
    ...Object.entries(Mac),
    ...Object.entries(VK).map(([name, code]) => [`kVK_${name}`, code]),
    ...FUNCTION_KEYS.map((code, index) => [`kVK_F${index + 1}`, code]),
    ...KEYPAD_DIGITS.map((code, digit) => [`kVK_ANSI_Keypad${digit}`, code]),
  ];
  const claims = [
    ...constants.map(([name, value]) => `(long)(${name}) == ${value}`),
    ...FUNCTIONS.filter(([name]) => !IN_NO_HEADER.test(name)).map(
      ([name, prototype]) => `has(&${name}, Shape<${prototype.match(/\w+/g).map((type) => KINDS[type])}>())`,
    ),
    'offsetof(proc_bsdshortinfo, pbsi_ppid) == 4',
  ];
  const source = `${HEADERS.map((name) => `#include <${name}.h>`).join('\n')}\n${SHAPE}
    ${claims.map((claim) => `static_assert(${claim}, "${claim}");`).join('\n')}`;
  // The SDK hides the capture call from programs that need macOS 15 or later.
  const { status, stderr } = spawnSync(
    'clang++',
    ['-std=c++17', '-mmacosx-version-min=12.0', '-w', '-fsyntax-only', '-xc++', '-'],
    { input: source, encoding: 'utf8' },
  );
  expect({ status, errors: stderr.match(/error.*/g) }).toEqual({ status: 0, errors: null });
});

test('this macOS has every function and variable', () => {
  const api = loadFrameworks();
  for (const [name] of FUNCTIONS) expect(api[name], name).toBeTypeOf('function');
  for (const name of Object.keys(VARIABLES)) expect(api.addressOf(name), name).toBeTypeOf('bigint');
});
