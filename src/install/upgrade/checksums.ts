import { verify } from 'node:crypto';
import { downloadText, type Transfer } from '../download.ts';
import type { Asset, Release } from './release.ts';

export const SUMS = 'SHA256SUMS';
export const SIGNATURE = 'SHA256SUMS.sig';

/** With the version in it, an old release cannot be passed off as a new one. */
export const signedMessage = (version: string, sums: string): Buffer => Buffer.from(`da-mcp ${version}\n${sums}`);

function checksumIn(sums: string, name: string): string | undefined {
  const lines = sums.split('\n').map((line) => /^([0-9a-f]{64}) [ *](.+)$/i.exec(line.trim()));
  return lines.find((line) => line?.[2] === name)?.[1].toLowerCase();
}

/** The SHA-256 that an asset must have. With a key, only a signed one counts. */
export async function trustedChecksum(
  release: Release,
  asset: Asset,
  publicKey: string | undefined,
  transfer: Transfer,
): Promise<string> {
  const textOf = async (name: string): Promise<string | undefined> => {
    const found = release.assets.find((other) => other.name === name);
    return found && downloadText(found.browser_download_url, transfer);
  };
  const digest = /^sha256:([0-9a-f]{64})$/i.exec(asset.digest ?? '')?.[1].toLowerCase();
  if (digest && !publicKey) return digest;

  const sums = (await textOf(SUMS)) ?? '';
  const checksum = checksumIn(sums, asset.name);
  if (!checksum)
    throw new Error(
      `Release ${release.version} has no ${publicKey ? 'signed ' : ''}checksum for ${asset.name}, so it is refused.`,
    );
  if (publicKey) {
    const signature = await textOf(SIGNATURE);
    const key = { key: Buffer.from(publicKey, 'base64'), format: 'der', type: 'spki' } as const;
    if (!signature || !verify(null, signedMessage(release.version, sums), key, Buffer.from(signature, 'base64'))) {
      throw new Error(
        `The signature of release ${release.version} is ${signature ? 'not valid' : 'missing'}, so it is refused.`,
      );
    }
  }
  if (digest && digest !== checksum)
    throw new Error(`Release ${release.version} gives two different checksums for ${asset.name}, so it is refused.`);
  return checksum;
}
