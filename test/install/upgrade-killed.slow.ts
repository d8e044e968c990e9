import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Random } from '../../scripts/screens/random.ts';
import { scratchFolder } from '../desktops/fixtures.ts';
import { sleep } from '../desktops/processes.ts';
import { runProgram } from '../desktops/windows.ts';
import { serveRelease } from './release-server.ts';
import { binariesFor, NEW, OLD } from './upgrade-suite.ts';

const { install, name, newer } = binariesFor({
  target: `${process.platform}-${process.arch}`,
  run: (file, args, env) => runProgram([file, ...args], { HOME: scratchFolder(), ...env }),
});

test('killed at 50 random moments, it leaves a working binary, and the next upgrade succeeds', {
  timeout: 400_000,
}, async () => {
  const [{ file, upgrade, version, files }, address, random] = [
    install(),
    await serveRelease(name, newer),
    new Random(5),
  ];
  const began = performance.now();
  await upgrade(address);
  const wholeMs = performance.now() - began;
  for (let round = 0; round < 50; round++) {
    rmSync(file);
    copyFileSync(`build/older/${name}`, file);
    const child = spawn(file, ['upgrade'], {
      env: { DA_MCP_UPDATE_URL: address, HOME: scratchFolder() },
      stdio: 'ignore',
    });
    const ended = once(child, 'exit');
    await sleep((wholeMs * random.int(5, 110)) / 100);
    child.kill('SIGKILL');
    await ended;
    expect([OLD, NEW]).toContain(await version());
    expect([(await upgrade(address)).status, await version()]).toEqual([0, NEW]);
  }
  await upgrade(address, '--force');
  expect(files()).toEqual(['da-mcp', 'da-mcp.previous']);
});
