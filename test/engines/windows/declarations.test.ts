import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { NtExecutable, NtExecutableResource, Resource } from 'resedit';
import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { Acc } from '../../../src/engines/windows/accessibility/constants.ts';
import { Ole } from '../../../src/engines/windows/com/constants.ts';
import { GUIDS, INTERFACES } from '../../../src/engines/windows/com/interfaces.ts';
import { guid } from '../../../src/engines/windows/com/scope.ts';
import { Handles, Win } from '../../../src/engines/windows/constants.ts';
import { toSteps } from '../../../src/engines/windows/pointer.ts';
import { PROTOTYPES } from '../../../src/engines/windows/prototypes.ts';
import { STRUCTS } from '../../../src/engines/windows/structs.ts';
import { EXE } from '../../desktops/windows.ts';
import { compile } from './native/compiler.ts';

const HEADERS = ['windows', 'tlhelp32', 'shellscalingapi', 'dwmapi', 'wtsapi32', 'userenv', 'stddef'];
const WIDTHS = {
  void: 0,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  handle: 8,
  point: 8,
  text: 8,
  bytes: 8,
  double: 9,
  variant: 7,
};
/** Spells a function's shape as one digit for its result and each parameter: the size, but for two kinds that are passed differently. */
const SHAPE = `template <class T> constexpr int width = sizeof(T); template <> constexpr int width<void> = 0;
  template <class T> constexpr int width<T &> = 8; template <> constexpr int width<double> = 9; template <> constexpr int width<VARIANT> = 7;
  template <class R, class... A> constexpr long long shape(R (*)(A...)) { long long s = 10 + width<R>; ((s = s * 10 + width<A>), ...); return s; }`;
/** Makes each GUID a constant that the compiler can compare. */
const GUID_CONSTANTS = `#undef DEFINE_GUID
  #define DEFINE_GUID(name, a, b, c, ...) constexpr GUID name##_ = {a, b, c, {__VA_ARGS__}}; extern "C" const GUID name`;

const hasShape = (type, prototype) =>
  `shape((${type}) nullptr) == 1${prototype
    .match(/\w+/g)
    .map((each) => WIDTHS[each])
    .join('')}`;

function isGuid(name) {
  const bytes = guid(name);
  const parts = [bytes.readUInt32LE(0), bytes.readUInt16LE(4), bytes.readUInt16LE(6)];
  return [
    ...parts.map((part, at) => `${name}_.Data${at + 1} == ${part}u`),
    ...[...bytes.subarray(8)].map((byte, at) => `${name}_.Data4[${at}] == ${byte}`),
  ].join(' && ');
}

test('structures, constants, functions and COM interfaces are as the Windows headers have them', async () => {
  const claims = [
    ...Object.entries({ ...Win, ...Ole, ...Acc }).map(([name, value]) => `(unsigned)(${name}) == ${value >>> 0}u`),
    ...Object.entries(STRUCTS).flatMap(([name, { size, ...fields }]) => [
      `sizeof(${name}) == ${size}`,
      ...Object.entries(fields).map(([field, offset]) => `offsetof(${name}, ${field}) == ${offset}`),
    ]),
    ...Object.values(PROTOTYPES)
      .flatMap(Object.entries)
      .map(([name, prototype]) => hasShape(`decltype(&${name})`, prototype)),
    ...Object.entries(INTERFACES).flatMap(([name, methods]) =>
      Object.entries(methods).flatMap(([method, [slot, parameters]]) => [
        `offsetof(${name}Vtbl, ${method}) == ${8 * slot}`,
        hasShape(`decltype(${name}Vtbl::${method})`, `int(handle,${parameters})`),
      ]),
    ),
    ...Object.keys(GUIDS).map(isGuid),
  ];
  const handles = Object.entries(Handles).map(([name, value]) => `if ((INT_PTR)${name} != ${value}) wrong();`);
  const includes = HEADERS.map((name) => `#include <${name}.h>`).join('\n');
  const source = `#define _WIN32_WINNT 0x0A00\n#define CINTERFACE\n${includes}\n${GUID_CONSTANTS}\n#include <automation.h>\n#include <shlobj.h>\n${SHAPE}
    ${claims.map((claim) => `static_assert(${claim}, "${claim}");`).join('\n')}
    void wrong() __attribute__((error("a handle is wrong"))); void check() { ${handles.join('\n')} }`;
  await expect(compile('g++', ['-std=c++17', '-O1', '-S', '-o-', '-xc++', '-'], source)).resolves.toBeUndefined();
});

test('an absolute move reaches its pixel, wherever the virtual screen starts', async () => {
  await fc.assert(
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
