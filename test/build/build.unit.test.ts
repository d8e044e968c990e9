import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle } from '../../scripts/build/bundling.ts';
import { stripElf } from '../../scripts/build/strip.ts';
import { scratchFolder } from '../desktops/fixtures.ts';

const using = (name) => ({
  stdin: { contents: `console.log(require('${name}'))`, resolveDir: '.' },
  outfile: join(scratchFolder(), 'out.cjs'),
  logLevel: 'silent' as const,
});

test('a patch replaces its file, and fails the build where the package has no such file', async () => {
  const options = using('semver');
  await bundle(options, [{ package: 'semver', file: 'index.js', contents: 'module.exports = "patched"' }]);
  expect(execFileSync(process.execPath, [options.outfile], { encoding: 'utf8' })).toBe('patched\n');
  const moved = { package: 'semver', file: 'moved.js', contents: '' };
  await expect(bundle(using('semver'), [moved])).rejects.toThrow('moved.js matches nothing in semver');
  await expect(bundle(using('node:fs'), [moved])).resolves.toBeDefined();
});

test.runIf(process.platform === 'linux')('a stripped Node has no symbol table, and still loads addons', () => {
  const original = readFileSync(process.execPath);
  const stripped = stripElf(original);
  expect(original.length - stripped.length).toBeGreaterThan(10e6);
  const node = join(scratchFolder(), 'node');
  writeFileSync(node, stripped, { mode: 0o755 });
  const answer = execFileSync(node, [
    '-p',
    `require('koffi').sizeof('int32_t') + ' ' + require('sharp').format.png.id`,
  ]);
  expect(answer.toString()).toBe('4 png\n');
  expect(() => stripElf(Buffer.from('MZ'))).toThrow('not a 64-bit');
});
