import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../../desktops/client.ts';
import { scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { childrenOf, isRunning } from '../../desktops/processes.ts';

const SHEET = `<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet/></office:body></office:document>`;
const treeOf = (pid) => [pid, ...childrenOf(pid).flatMap(treeOf)];

test('LibreOffice opens its document again after a kill on a machine of another name', {
  timeout: 400_000,
}, async () => {
  const [HOME, home] = [scratchFolder(), scratchFolder()];
  const ledger = join(home, 'ledger.fods');
  writeFileSync(ledger, SHEET);
  async function openLedger() {
    const agent = await startAgent({ argv: [BINARY, '--headless', '--headless-home', home], env: { HOME } });
    await agent.call('da_launch', { argv: ['soffice', '--norestore', ledger], detached: false });
    await expect
      .poll(async () => (await agent.call('da_window_list')).text, { timeout: 180_000, interval: 500 })
      .toMatch(/ledger.fods - /);
    return agent;
  }
  const locks = [join(home, '.config/libreoffice/4/.lock'), join(home, '.~lock.ledger.fods#')];
  const first = await openLedger();
  await expect.poll(() => locks.map(existsSync)).toEqual([true, true]);
  const [server, ...others] = treeOf(first.pid);
  const office = others.filter((pid) => /soffice|oosplash/.test(readFileSync(`/proc/${pid}/comm`, 'utf8')));
  for (const pid of [...office, server]) process.kill(pid, 'SIGKILL');
  await expect.poll(() => isRunning(server)).toBe(false);
  for (const lock of locks) writeFileSync(lock, readFileSync(lock, 'utf8').replaceAll(hostname(), 'elsewhere'));
  await openLedger();
});
