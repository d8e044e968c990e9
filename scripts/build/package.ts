import { execFile } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { writeLiveViewAssets } from './assets/live-view.ts';
import { writeOcrAssets } from './assets/ocr.ts';
import { writeSandboxAssets } from './assets/sandbox.ts';
import { bundle } from './bundling.ts';
import { noticesFor } from './notices.ts';
import { manifestOf, packageFolder } from './platform-packages.ts';

const PACKAGE_FOLDER = 'dist/package';
/** The binary embeds every file of this folder under its name. */
export const ASSETS_FOLDER = `${PACKAGE_FOLDER}/assets`;

/** Bundled CommonJS packages still call `require` for Node's own modules, and one reads `__filename`. */
export const REQUIRE =
  "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url),__filename=import.meta.filename;";

async function writeTypes(): Promise<string[]> {
  const tsc = `${packageFolder('typescript')}/${manifestOf('typescript').bin?.tsc}`;
  await promisify(execFile)(process.execPath, [tsc, '-p', 'tsconfig.package.json']);
  return [];
}

/** Builds the npm package's code and the assets that the binary embeds too. Returns the files that went in. */
export async function buildPackage(): Promise<string[]> {
  rmSync(PACKAGE_FOLDER, { recursive: true, force: true });
  mkdirSync(ASSETS_FOLDER, { recursive: true });
  const inputs = await Promise.all([
    writeOcrAssets(ASSETS_FOLDER),
    writeSandboxAssets(ASSETS_FOLDER),
    writeLiveViewAssets(ASSETS_FOLDER),
    bundle({
      entryPoints: ['src/engines/page/script/main.ts'],
      outfile: `${ASSETS_FOLDER}/page-script.js`,
      format: 'iife',
      platform: 'browser',
      target: 'safari15',
      minify: true,
      // A function's body, called with a name and a list of arguments.
      globalName: 'page',
      footer: { js: 'return page.script[arguments[0][0]](...arguments[0][1]);' },
    }),
    bundle({
      entryPoints: { 'da-mcp': 'src/bin.ts' },
      outdir: PACKAGE_FOLDER,
      format: 'esm',
      splitting: true,
      external: Object.keys(manifest.dependencies),
      banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
    }),
    bundle({
      entryPoints: { library: 'src/index.ts' },
      outdir: PACKAGE_FOLDER,
      chunkNames: 'library-[name]-[hash]',
      format: 'esm',
      splitting: true,
      // The schemas of a program's own tools are made by its copy of zod.
      external: [...Object.keys(manifest.dependencies), 'zod'],
      banner: { js: REQUIRE },
    }),
    writeTypes(),
  ]);
  chmodSync(`${PACKAGE_FOLDER}/da-mcp.js`, 0o755);
  copyFileSync('docs/skills/da-ui-orchestrator.md', `${ASSETS_FOLDER}/skill.md`);
  writeFileSync(`${ASSETS_FOLDER}/notices.txt`, noticesFor(inputs.flat()));
  return inputs.flat();
}
