// Builds what the tests run: this machine's binary and the Windows one, and beside each an older version that wants signed releases.
// Then this machine's VS Code extension.
import { generateKeyPairSync } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import manifest from '../package.json' with { type: 'json' };
import { assetName } from '../src/base/product.ts';
import { buildBinary, HOST } from './build/binary.ts';
import { buildExtension, extensionName } from './build/extension.ts';
import { buildPackage } from './build/package.ts';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
mkdirSync('build/older', { recursive: true });
writeFileSync('build/older/key.pem', privateKey.export({ type: 'pkcs8', format: 'pem' }));
const older = { version: '0.0.1', publicKey: publicKey.export({ type: 'spki', format: 'der' }).toString('base64') };

const packageInputs = await buildPackage();
for (const target of new Set([HOST, 'win32-x64'])) {
  await buildBinary({
    target,
    output: `dist/${assetName(target)}`,
    info: { version: manifest.version },
    packageInputs,
  });
  await buildBinary({ target, output: `build/older/${assetName(target)}`, info: older, packageInputs });
}
await buildExtension({ target: HOST, binary: `dist/${assetName(HOST)}`, output: `dist/${extensionName(HOST)}` });
