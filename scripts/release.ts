// The steps of the release workflow. See docs/releasing.md.
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import manifest from '../package.json' with { type: 'json' };
import { assetName } from '../src/base/product.ts';
import { completeRelease, publicKeyOf } from './release/publish-files.ts';
import { smokeTest } from './release/smoke.ts';

function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}, as GitHub Actions does.`);
  return value;
}

const { RELEASE_PUBLIC_KEY: publicKey = '', RELEASE_PRIVATE_KEY: privateKey, RELEASE_NODE: node } = process.env;

const steps: Record<string, () => unknown> = {
  keys() {
    const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    console.log(`Secret RELEASE_PRIVATE_KEY:\n${pem}\nVariable RELEASE_PUBLIC_KEY:\n${publicKeyOf(pem)}`);
  },
  async build() {
    if (variable('GITHUB_REF_NAME') !== `v${manifest.version}`)
      throw new Error(`The tag must be v${manifest.version}, as in package.json.`);
    const updateUrl = `${variable('GITHUB_API_URL')}/repos/${variable('GITHUB_REPOSITORY')}/releases/latest`;
    execFileSync(
      process.execPath,
      [
        'scripts/build.ts',
        '--compress',
        '--sign',
        '--update-url',
        updateUrl,
        '--public-key',
        publicKey,
        ...(node ? ['--node', node] : []),
      ],
      { stdio: 'inherit' },
    );
    await smokeTest(`dist/${assetName(`${process.platform}-${process.arch}`)}`);
  },
  complete() {
    // Binaries that want a signature which their release lacks could never be upgraded to it.
    if (publicKey && (!privateKey || publicKeyOf(privateKey) !== publicKey))
      throw new Error('RELEASE_PRIVATE_KEY is missing, or is not the key of RELEASE_PUBLIC_KEY.');
    completeRelease(
      process.argv[3],
      `${variable('GITHUB_SERVER_URL')}/${variable('GITHUB_REPOSITORY')}/releases/latest/download`,
      privateKey,
    );
  },
};

const step = steps[process.argv[2]];
if (!step) throw new Error('Usage: npm run release -- keys | build | complete FOLDER');
await step();
