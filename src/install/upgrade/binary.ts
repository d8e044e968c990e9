import { existsSync } from 'node:fs';
import semver from 'semver';
import { systemCodeOf } from '../../base/errors.ts';
import { assetName, BUILD, VERSION } from '../../base/product.ts';
import type { Say } from '../commands.ts';
import { downloadFile, type Transfer } from '../download.ts';
import { trustedChecksum } from './checksums.ts';
import { latestRelease } from './release.ts';
import { Slot } from './slot.ts';

const MAX_BINARY_BYTES = 500 * 2 ** 20;

export interface UpgradeOptions {
  readonly check?: boolean;
  readonly force?: boolean;
  readonly rollback?: boolean;
}

/** `stage` returns the incoming file, and the version that it must be if that is known. */
async function replace(
  file: string,
  stage: (slot: Slot) => Promise<{ staged: string; promised?: string }>,
): Promise<string> {
  const slot = new Slot(file);
  slot.clearLeftovers();
  try {
    const { staged, promised } = await stage(slot);
    const version = slot.versionOf(staged);
    if (promised && version !== promised)
      throw new Error(`The download says that it is version ${JSON.stringify(version.slice(0, 40))}, not ${promised}.`);
    slot.swapIn(staged, version !== VERSION);
    return version;
  } catch (error) {
    throw systemCodeOf(error) === 'ENOSPC' ? new Error('The disk is full.') : error;
  } finally {
    slot.clearLeftovers();
  }
}

async function rollBack(file: string, say: Say): Promise<true> {
  const version = await replace(file, async (slot) => {
    if (!existsSync(slot.previous))
      throw new Error('No previous version is kept, so there is nothing to roll back to.');
    return { staged: slot.stageCopyOf(slot.previous) };
  });
  say(`Rolled back from ${VERSION} to ${version}.`);
  return true;
}

/** Says whether the binary changed. */
export async function upgradeBinary(
  file: string,
  address: string | undefined,
  { check, force, rollback }: UpgradeOptions,
  transfer: Transfer,
  say: Say,
): Promise<boolean> {
  if (rollback) return rollBack(file, say);
  if (!address)
    throw new Error(
      'This build has no update address. Set DA_MCP_UPDATE_URL to a GitHub-style "latest release" address.',
    );
  const release = await latestRelease(address, transfer);
  const isNewer = semver.gt(release.version, VERSION);
  if (check || !(isNewer || force)) {
    say(
      isNewer
        ? `${release.version} is available, and this is ${VERSION}. Run \`da-mcp upgrade\`.`
        : `${VERSION} is up to date; the latest release is ${release.version}.`,
    );
    return false;
  }
  const asset = release.assets.find(({ name }) => name === assetName());
  if (!asset) throw new Error(`Release ${release.version} has no asset for this platform (${assetName()}).`);
  const checksum = await trustedChecksum(release, asset, BUILD.publicKey, transfer);
  await replace(file, async (slot) => {
    const staged = slot.stage();
    if ((await downloadFile(asset.browser_download_url, staged, MAX_BINARY_BYTES, transfer)) !== checksum) {
      throw new Error(`The download of ${asset.name} has the wrong checksum.`);
    }
    return { staged, promised: release.version };
  });
  say(
    release.version === VERSION
      ? `Installed ${VERSION} again.`
      : `Upgraded from ${VERSION} to ${release.version}. \`da-mcp upgrade --rollback\` undoes it.`,
  );
  return true;
}
