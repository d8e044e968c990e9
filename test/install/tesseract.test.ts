import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, standIns } from '../desktops/fixtures.ts';
import { runProgram } from '../desktops/windows.ts';
import { listen } from './release-server.ts';

const GERMAN = ['tesseract-ocr/5/tessdata', 'tesseract/tessdata', 'tessdata']
  .map((folder) => `/usr/share/${folder}/deu.traineddata`)
  .find(existsSync);
const PLACE_TESSERACT = '/bin/cp "$0" "$PATH/tesseract"';

test.for([
  ['apt-get', ['apt-get update', 'apt-get install --yes tesseract-ocr']],
  ['dnf', ['dnf install --assumeyes tesseract']],
  ['pacman', ['pacman --sync --needed --noconfirm tesseract tesseract-data-eng']],
])('installs with %s, once', async ([manager, commands]) => {
  const { folder, calls } = standIns({ [manager]: PLACE_TESSERACT, sudo: 'exec "$@"' });
  const run = (...flags) => runProgram([BINARY, 'install-tesseract', ...flags], { PATH: folder });
  const expected = process.getuid() === 0 ? commands : commands.flatMap((command) => [`sudo ${command}`, command]);
  expect([(await run('--dry-run')).output, calls()]).toEqual([expect.stringContaining(commands.at(-1)), []]);
  for (const _ of ['first', 'again'])
    expect([await run(), calls()]).toEqual([
      { status: 0, output: expect.stringContaining('DA_MCP_OCR_BACKEND=cli') },
      expected,
    ]);
});

test('reports a manager that fails, or the lack of one', async () => {
  const run = (scripts) =>
    runProgram([BINARY, 'install-tesseract'], { PATH: standIns({ ...scripts, sudo: 'exec "$@"' }).folder });
  expect(await run({ dnf: 'exit 9' })).toEqual({ status: 9, output: expect.stringContaining('exit code 9') });
  expect(await run({})).toEqual({ status: 1, output: expect.stringContaining('no package manager') });
});

test('downloads a language pack, and keeps it only if it is the right one', async () => {
  const requests = [];
  const port = await listen(
    createServer(({ url }, response) => requests.push(url) && response.end(readFileSync(GERMAN))),
  );
  const env = { DA_MCP_TESSDATA_DIR: scratchFolder(), DA_MCP_TESSDATA_URL: `http://127.0.0.1:${port}/packs` };
  const run = (...flags) => runProgram([BINARY, 'install-tesseract', '--lang', ...flags], env);
  expect([(await run('deu', '--dry-run')).status, requests]).toEqual([0, []]);
  expect([(await run('eng+deu')).status, (await run('DEU')).status, requests]).toEqual([
    0,
    0,
    ['/packs/deu.traineddata'],
  ]);
  expect(await run('fra')).toEqual({ status: 1, output: expect.stringContaining('wrong checksum') });
  expect(await run('xyz')).toEqual({ status: 2, output: expect.stringContaining('deu div') });
  expect(await run('../x')).toEqual({ status: 2, output: expect.stringContaining('deu div') });
  expect(readdirSync(env.DA_MCP_TESSDATA_DIR)).toEqual(['deu.traineddata']);
});
