import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { inject } from 'postject';
import type { Bundle } from '../../sea/unpack.ts';
import seaConfig from '../../sea-config.json' with { type: 'json' };
import { bundle } from './bundling.ts';
import { noticesFor } from './notices.ts';

const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
const WORK = 'build/sea';

/** Swaps sharp's search for its addon for the embedded one. */
const embeddedAddons: Plugin = {
  name: 'embedded-addons',
  setup(build) {
    build.onResolve({ filter: /^sharp$/ }, () => ({ path: resolve('node_modules/sharp/dist/index.cjs') }));
    build.onLoad({ filter: /node_modules[\\/]sharp[\\/]dist[\\/]sharp\.cjs$/ }, () => ({
      contents: "module.exports = require('./sea/unpack.ts').loadAddon('sharp');",
      resolveDir: resolve('.'),
    }));
  },
};

/** The assets of one set of native files, which keep their places so that they find each other. */
function nativeAssets(name: string, root: string, folders: readonly string[]): Record<string, string> {
  const paths = folders
    .filter((folder) => existsSync(`${root}/${folder}`))
    .flatMap((folder) => readdirSync(`${root}/${folder}`).map((file) => `${folder}/${file}`))
    .filter((path) => /\.(node|dll|dylib|so[.\d]*)$/.test(path))
    .sort((a, b) => Number(b.endsWith('.node')) - Number(a.endsWith('.node')));
  const hash = paths.reduce(
    (sum, path) => sum.update(path).update(readFileSync(`${root}/${path}`)),
    createHash('sha256'),
  );
  const description: Bundle = {
    hash: hash.digest('hex').slice(0, 16),
    files: Object.fromEntries(paths.map((path) => [path, statSync(`${root}/${path}`).size])),
  };
  writeFileSync(`${WORK}/${name}.json`, JSON.stringify(description));
  return {
    [`${name}.json`]: `${WORK}/${name}.json`,
    ...Object.fromEntries(paths.map((path) => [`${name}/${path}`, `${root}/${path}`])),
  };
}

export async function buildBinary(packageInputs: readonly string[]): Promise<string> {
  const target = `${process.platform}-${process.arch}`;
  const output = `dist/da-mcp-${target}`;
  mkdirSync(WORK, { recursive: true });
  const inputs = await bundle({
    entryPoints: ['sea/entry.ts'],
    outfile: seaConfig.main,
    format: 'cjs',
    plugins: [embeddedAddons],
    supported: { 'dynamic-import': false },
  });
  const assets = {
    ...seaConfig.assets,
    ...nativeAssets('sharp', 'node_modules/@img', [`sharp-${target}/lib`, `sharp-libvips-${target}/lib`]),
  };
  const embedded = {
    'Node.js': 'node.txt',
    'The libraries under the LGPL, which are unpacked as files of their own': 'lgpl-3.0.txt',
  };
  writeFileSync(assets['notices.txt'], noticesFor([...packageInputs, ...inputs, ...Object.values(assets)], embedded));
  writeFileSync(`${WORK}/config.json`, JSON.stringify({ ...seaConfig, assets }));
  execFileSync(process.execPath, ['--experimental-sea-config', `${WORK}/config.json`], { stdio: 'pipe' });
  const staged = `${WORK}/binary`;
  copyFileSync(process.execPath, staged);
  await inject(staged, 'NODE_SEA_BLOB', readFileSync(seaConfig.output), { sentinelFuse: FUSE });
  chmodSync(staged, 0o755);
  // Linux caches postject's one large write in huge pages, which would count as resident memory; a copy is as users get it.
  copyFileSync(staged, `${output}.new`);
  renameSync(`${output}.new`, output);
  return output;
}
