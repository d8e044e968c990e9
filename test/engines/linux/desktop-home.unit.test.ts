import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimHome, removeStaleLocks } from '../../../src/engines/linux/desktop-home.ts';

function homeAfterAKill() {
  const home = mkdtempSync(join(tmpdir(), 'da-mcp-test [a] é-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const ours = `,agent,old-pod,02.01.2027 10:00,${pathToFileURL(home).href}/.config/libreoffice/4;`;
  const make = (path, write) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    write(join(home, path));
  };
  for (const path of [
    '.config/chromium/SingletonLock',
    '.config/BraveSoftware/Brave/SingletonSocket',
    '.mozilla/firefox/x.default/lock',
  ])
    make(path, (file) => symlinkSync('old-pod-17', file));
  for (const path of ['.config/libreoffice/4/.lock', '.~lock.a.odt#', 'Documents/2027/.~lock.b.ods#', 'Documents/lock'])
    make(path, (file) => writeFileSync(file, ours));
  make('Shared/.~lock.c.odt#', (file) => writeFileSync(file, ',ann,laptop,,file:///home/ann/.config/libreoffice/4;'));
  const files = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(home, join(entry.parentPath, entry.name)))
      .sort();
  return { home, files };
}

test("removes the locks that this home's programs left, and nothing else", () => {
  const { home, files } = homeAfterAKill();
  removeStaleLocks(home);
  expect(files()).toEqual(['Documents/lock', 'Shared/.~lock.c.odt#']);
});

test("leaves the locks in the user's own home", () => {
  const { home, files } = homeAfterAKill();
  vi.stubEnv('HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  removeStaleLocks(home);
  expect(files()).toHaveLength(8);
});

test('a home that cannot be made names the setting', async () => {
  await expect(claimHome(join(homeAfterAKill().home, 'Documents/lock'))).rejects.toThrow(/DA_MCP_HEADLESS_HOME/);
});
