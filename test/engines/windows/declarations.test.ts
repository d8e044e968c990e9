import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { NtExecutable, NtExecutableResource, Resource } from 'resedit';
import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { Handles, Win } from '../../../src/engines/windows/constants.ts';
import { toSteps } from '../../../src/engines/windows/pointer.ts';
import { PROTOTYPES } from '../../../src/engines/windows/prototypes.ts';
import { STRUCTS } from '../../../src/engines/windows/structs.ts';
import { EXE, IS_WINE } from '../../desktops/windows.ts';

const HEADERS = ['windows', 'tlhelp32', 'shellscalingapi', 'dwmapi', 'wtsapi32', 'oleacc', 'stddef'];
const SIZES = { void: 0, short: 2, ushort: 2, int: 4, uint: 4, handle: 8, point: 8, text: 8, bytes: 8 };
/** Spells a function's shape as one digit for the size of its result and of each parameter. */
const SHAPE = `template <class T> constexpr int width = sizeof(T); template <> constexpr int width<void> = 0;
  template <class T> constexpr int width<T &> = 8;
  template <class R, class... A> constexpr long long shape(R (*)(A...)) { long long s = 10 + width<R>; ((s = s * 10 + width<A>), ...); return s; }`;

test('structures, constants and functions are as the Windows headers have them', () => {
  const claims = [
    ...Object.entries(Win).map(([name, value]) => `(unsigned)(${name}) == ${value >>> 0}u`),
    ...Object.entries(STRUCTS).flatMap(([name, { size, ...fields }]) => [
      `sizeof(${name}) == ${size}`,
      ...Object.entries(fields).map(([field, offset]) => `offsetof(${name}, ${field}) == ${offset}`),
    ]),
    ...Object.values(PROTOTYPES)
      .flatMap(Object.entries)
      .map(
        ([name, prototype]) =>
          `shape((decltype(&${name})) nullptr) == 1${prototype
            .match(/\w+/g)
            .map((type) => SIZES[type])
            .join('')}`,
      ),
  ];
  const handles = Object.entries(Handles).map(([name, value]) => `if ((INT_PTR)${name} != ${value}) wrong();`);
  const source = `#define _WIN32_WINNT 0x0A00\n${HEADERS.map((name) => `#include <${name}.h>`).join('\n')}\n${SHAPE}
    ${claims.map((claim) => `static_assert(${claim}, "${claim}");`).join('\n')}
    void wrong() __attribute__((error("a handle is wrong"))); void check() { ${handles.join('\n')} }`;
  const { status, stderr } = spawnSync(
    IS_WINE ? 'x86_64-w64-mingw32-g++' : 'g++',
    ['-std=c++17', '-O1', '-S', '-o-', '-xc++', '-'],
    { input: source, encoding: 'utf8' },
  );
  expect({ status, errors: stderr.match(/error.*/g) }).toEqual({ status: 0, errors: null });
});

test('an absolute move reaches its pixel, wherever the virtual screen starts', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: -8000, max: 0 }),
      fc.integer({ min: 640, max: 30_000 }),
      fc.nat(),
      (origin, length, any) => {
        const pixel = origin + (any % length);
        return origin + Math.floor((toSteps(pixel, origin, length) * length) / 65_536) === pixel;
      },
    ),
  );
});

test('the exe has its own name and version, and no signature', () => {
  // Without ignoreCert, this refuses a file that has one.
  const [info] = Resource.VersionInfo.fromEntries(
    NtExecutableResource.from(NtExecutable.from(readFileSync(EXE))).entries,
  );
  expect(info.getStringValues(info.getAllLanguagesForStringValues()[0])).toMatchObject({
    ProductName: 'da-mcp',
    OriginalFilename: 'da-mcp.exe',
    FileVersion: manifest.version,
  });
});
