// A stand-in for GitHub's releases, which can go wrong in each way that the real one can.
import { createHash, sign } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { signedMessage } from '../../src/install/upgrade/checksums.ts';

const hashes = new WeakMap();
const sha256 = (bytes) =>
  hashes.get(bytes) ?? hashes.set(bytes, createHash('sha256').update(bytes).digest('hex')).get(bytes);

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections?.());
  return server.address().port;
}

export function releaseHandler(name, binary, faults = {}) {
  const {
    version = manifest.version,
    signedVersion = version,
    checksum = sha256(binary),
    digest = `sha256:${checksum}`,
    without = [],
  } = faults;
  const sums = `${checksum}  ${name}\n`;
  const files = {
    [name]: binary,
    SHA256SUMS: sums,
    'SHA256SUMS.sig': sign(null, signedMessage(signedVersion, sums), readFileSync('build/older/key.pem')).toString(
      'base64',
    ),
  };
  return (request, response) => {
    const [, route, file] = request.url.split('/');
    if (faults.answer?.(request, response, file === name && route === 'storage' ? binary : undefined)) return;
    if (route === 'download') return response.writeHead(302, { location: `/storage/${file}` }).end();
    if (route === 'storage') return response.end(files[file]);
    const origin = `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}`;
    const assets = Object.keys(files).filter((asset) => !without.includes(asset));
    response.end(
      JSON.stringify({
        tag_name: `v${version}`,
        assets: assets.map((asset) => ({
          name: asset,
          browser_download_url: `${origin}/download/${asset}`,
          digest: asset === name ? digest : null,
        })),
      }),
    );
  };
}

export const serveRelease = async (...release) =>
  `http://127.0.0.1:${await listen(createServer(releaseHandler(...release)))}/latest`;
