import { execFile } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder } from '../desktops/fixtures.ts';
import { examplesIn } from '../scripting/helpers.ts';

const GUIDE = 'first-task.md';

test("the guide's script writes the shopping list where the guide says", async () => {
  const home = scratchFolder();
  const env = { HOME: home, PATH: `${home}:${process.env.PATH}`, LANG: 'C.UTF-8' };
  symlinkSync(BINARY, join(home, 'da-mcp'));
  writeFileSync(join(home, 'shopping.js'), examplesIn(GUIDE, 'js')[0]);
  const { stdout } = await promisify(execFile)('sh', ['-ec', examplesIn(GUIDE, 'sh')[0]], { env, cwd: home });
  expect(stdout.trim()).toBe('Buy milk');
});
