// What upgrade must do on every system, with real binaries of two versions.
import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { assetName } from '../../src/base/product.ts';
import { binaryFor } from '../desktops/client.ts';
import { scratchFolder } from '../desktops/fixtures.ts';
import { serveRelease } from './release-server.ts';

export const [OLD, NEW] = ['0.0.1', manifest.version];
const succeeds = (...argv) => spawnSync(argv[0], argv.slice(1)).status === 0;
/** Root can write to any folder, so there it takes a mount. */
const CAN_MOUNT = process.getuid?.() === 0 && succeeds('unshare', '--mount', 'mount', '-t', 'tmpfs', 'none', '/mnt');

const status = (code, headers) => ({ answer: (_, response) => response.writeHead(code, headers).end() });
const halfThen = (finish) => ({
  answer(_, response, binary) {
    if (binary)
      response
        .writeHead(200, { 'content-length': binary.length })
        .write(binary.subarray(0, 100_000), () => finish(response));
    return binary;
  },
});

/** `system` has the `target`, and can `run(file, args, env)`. */
export function binariesFor(system) {
  const name = assetName(system.target);
  const fileName = name.replace(/-\w+-\w+(?=\.|$)/, '');
  const newer = readFileSync(binaryFor(system.target));

  function install({ from = `build/older/${name}`, folder = scratchFolder() } = {}) {
    const file = join(folder, fileName);
    copyFileSync(from, file);
    const upgrade = (address, ...flags) =>
      system.run(file, ['upgrade', ...flags], address ? { DA_MCP_UPDATE_URL: address } : {});
    return {
      file,
      folder,
      upgrade,
      version: async () => (await system.run(file, ['--version'], {})).output.trim(),
      files: () => readdirSync(folder).sort(),
    };
  }

  return { name, fileName, newer, install };
}

/** `system` can also `startAgent(file)`. */
export function upgradeSuite(system) {
  const { name, fileName, newer, install } = binariesFor(system);

  async function expectRefusal(installed, outcome, cause) {
    expect(outcome).toEqual({ status: 1, output: expect.stringMatching(cause) });
    expect([await installed.version(), installed.files()]).toEqual([OLD, [fileName]]);
  }

  test('checks, upgrades under a running server, does nothing twice, forces and rolls back', async () => {
    const [{ file, upgrade, version, files }, address] = [install(), await serveRelease(name, newer)];
    const running = await system.startAgent(file);
    onTestFinished(() => running.stop());
    const said = (text) => ({ status: 0, output: expect.stringContaining(text) });
    expect(await upgrade(address, '--check')).toEqual(said(`${NEW} is available`));
    expect(await upgrade(address)).toEqual(said('Restart your MCP client'));
    expect(await version()).toBe(NEW);
    expect((await running.call('da_ocr')).data.elements).toBeInstanceOf(Array);
    expect(await upgrade(address)).toEqual(said('up to date'));
    expect(await upgrade(address, '-f')).toEqual(said('again'));
    expect(await upgrade(undefined, '--rollback')).toEqual(said(`to ${OLD}`));
    await running.stop();
    expect(await upgrade(undefined, '--rollback')).toEqual(said(`to ${NEW}`));
    expect(files().filter((entry) => !entry.startsWith('.'))).toEqual([fileName, `${fileName}.previous`]);
    expect(files().length).toBeLessThanOrEqual(system.target.startsWith('win32') ? 3 : 2);
  });

  test.for([
    ['a wrong checksum', { checksum: 'a'.repeat(64) }, /wrong checksum/],
    ['no checksum', { digest: null, without: ['SHA256SUMS'] }, /no signed checksum/],
    ['no signature', { without: ['SHA256SUMS.sig'] }, /signature .* is missing/],
    ["another version's signature", { signedVersion: '0.0.5' }, /signature .* is not valid/],
    ['a binary of another version', { version: '99.0.0' }, /not 99\.0\.0/],
    ['no asset for this platform', { without: [name] }, /no asset for this platform/],
    ['a cut download', halfThen((response) => response.destroy()), /connection was cut/],
    ['a stalled download', halfThen(() => undefined), /stalled/],
    [
      'an endless download',
      {
        answer: (_, response, binary) =>
          binary && response.writeHead(200, { 'content-length': 2 ** 40 }).write('x') + 1,
      },
      /larger than/,
    ],
    ['a redirect to plain HTTP', status(302, { location: 'http://releases.invalid/x' }), /not HTTPS/],
    [
      '403',
      status(403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.round(Date.now() / 1000) + 3000 }),
      /403.*rate limit.*in \d+ min/,
    ],
    ['404', status(404), /404 Not Found/],
    ['429', status(429, { 'retry-after': '90' }), /429.*in 2 min/],
    ['500', status(500), /500 Internal/],
    ['an HTML reply', { answer: (_, response) => response.end('<html>Sign in</html>') }, /HTML/],
  ])('refuses %s, and still runs', async ([, faults, cause]) => {
    const installed = install();
    await expectRefusal(
      installed,
      await installed.upgrade(await serveRelease(name, newer, faults), '--stall-seconds=4'),
      cause,
    );
  });

  test('refuses an asset that does not start', async () => {
    const installed = install();
    await expectRefusal(
      installed,
      await installed.upgrade(await serveRelease(name, newer.subarray(0, 50))),
      /does not start/,
    );
  });

  test('without a key, takes the digest or else SHA256SUMS, and refuses with neither', async () => {
    const { upgrade } = install({ from: binaryFor(system.target) });
    const force = async (faults) => upgrade(await serveRelease(name, newer, faults), '--force');
    expect((await force({ without: ['SHA256SUMS', 'SHA256SUMS.sig'] })).status).toBe(0);
    expect((await force({ digest: null })).status).toBe(0);
    expect(await force({ digest: null, without: ['SHA256SUMS'] })).toEqual({
      status: 1,
      output: expect.stringContaining('no checksum'),
    });
  });

  test('says so when it has no address, or nothing to roll back to', async () => {
    const installed = install();
    await expectRefusal(installed, await installed.upgrade(), /no update address/);
    await expectRefusal(installed, await installed.upgrade(undefined, '--rollback'), /No previous version/);
  });

  test('of two upgrades at once, the second is turned away', async () => {
    const [installed, held] = [install(), Promise.withResolvers()];
    const first = installed.upgrade(
      await serveRelease(name, newer, {
        answer: (_, response, binary) => binary && [held.resolve(() => response.end(binary))],
      }),
    );
    const release = await held.promise;
    expect(await installed.upgrade(await serveRelease(name, newer))).toEqual({
      status: 1,
      output: expect.stringContaining('Another upgrade is running'),
    });
    release();
    expect([(await first).status, await installed.version()]).toEqual([0, NEW]);
  });

  function smallDisk() {
    const folder = join(scratchFolder(), 'disk');
    mkdirSync(folder);
    succeeds('mount', '-t', 'tmpfs', '-o', `size=${newer.length + 2 ** 24}`, 'none', folder);
    onTestFinished(() => void succeeds('umount', '--lazy', folder));
    return folder;
  }

  test.runIf(CAN_MOUNT)('names a full disk', async () => {
    const installed = install({ folder: smallDisk() });
    await expectRefusal(installed, await installed.upgrade(await serveRelease(name, newer)), /disk is full/);
  });

  test.runIf(CAN_MOUNT || process.getuid?.() > 0)('names a read-only folder', async () => {
    const installed = install(CAN_MOUNT ? { folder: smallDisk() } : {});
    if (CAN_MOUNT) succeeds('mount', '-o', 'remount,ro', installed.folder);
    else {
      chmodSync(installed.folder, 0o500);
      onTestFinished(() => chmodSync(installed.folder, 0o700));
    }
    await expectRefusal(installed, await installed.upgrade(await serveRelease(name, newer)), /read-only/);
  });

  return { install, name, newer };
}
