import { createPrivateKey, createPublicKey, hash, sign } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import manifest from '../../package.json' with { type: 'json' };
import { SIGNATURE, SUMS, signedMessage } from '../../src/install/upgrade/checksums.ts';
import { executableEntry } from '../build/zip.ts';

const BINARY_NAME = /^da-mcp-(linux|win32|darwin)-(x64|arm64)(\.exe)?$/;

export const publicKeyOf = (privateKey: string): string =>
  createPublicKey(createPrivateKey(privateKey)).export({ type: 'spki', format: 'der' }).toString('base64');

/** An MCP Bundle: a zip with a manifest, which Claude Desktop installs with one click. */
function bundleOf(binary: Buffer, platform: string, extension: string): Uint8Array {
  const entry = `server/${manifest.name}${extension}`;
  const path = `\${__dirname}/${entry}`;
  // Claude Desktop unpacks a bundle without the files' modes. The path reaches sh as an argument, so it stays text.
  const start =
    platform === 'win32'
      ? { command: path, args: ['serve'] }
      : { command: '/bin/sh', args: ['-c', 'chmod +x "$0"; exec "$0" serve', path] };
  const description = {
    manifest_version: '0.3',
    name: manifest.name,
    version: manifest.version,
    description: manifest.description,
    author: { name: 'The da-mcp authors' },
    license: manifest.license,
    server: { type: 'binary', entry_point: entry, mcp_config: start },
    tools_generated: true,
    compatibility: { platforms: [platform] },
  };
  return zipSync({
    'manifest.json': Buffer.from(JSON.stringify(description, undefined, 2)),
    [entry]: executableEntry(binary),
  });
}

/** Adds to a folder of binaries all else that a release holds. `downloads` is the address of the releases' files. */
export function completeRelease(folder: string, downloads: string, privateKey: string | undefined): void {
  const binaries = readdirSync(folder).flatMap((name) => [BINARY_NAME.exec(name)].filter((parts) => parts !== null));
  if (binaries.length === 0) throw new Error(`${folder} holds no binary.`);
  for (const [name, platform, arch, extension = ''] of binaries) {
    writeFileSync(
      join(folder, `da-mcp-${platform}-${arch}.mcpb`),
      bundleOf(readFileSync(join(folder, name)), platform, extension),
    );
  }
  for (const script of ['install.sh', 'install.ps1']) {
    writeFileSync(
      join(folder, script),
      readFileSync(`scripts/${script}`, 'utf8').replace('@DOWNLOADS@', () =>
        new URL(downloads).href.replaceAll("'", '%27'),
      ),
    );
  }
  const names = readdirSync(folder)
    .filter((name) => !name.startsWith(SUMS))
    .sort();
  const sums = names.map((name) => `${hash('sha256', readFileSync(join(folder, name)))}  ${name}\n`).join('');
  writeFileSync(join(folder, SUMS), sums);
  if (privateKey)
    writeFileSync(
      join(folder, SIGNATURE),
      sign(null, signedMessage(manifest.version, sums), privateKey).toString('base64'),
    );
}
