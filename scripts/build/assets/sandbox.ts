import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { bundle } from '../bundling.ts';

/** Writes QuickJS, the thread that hosts it and the script API that runs inside it. Returns the files that went in. */
export async function writeSandboxAssets(folder: string): Promise<string[]> {
  copyFileSync(
    fileURLToPath(import.meta.resolve('@jitl/quickjs-wasmfile-release-sync/wasm')),
    `${folder}/sandbox.wasm`,
  );
  const inputs = await Promise.all([
    bundle({
      entryPoints: ['src/scripting/sandbox/worker.ts'],
      outfile: `${folder}/sandbox.worker.cjs`,
      format: 'cjs',
      // The variant's ES module needs `import.meta.url`, which a worker made from a string lacks.
      alias: {
        '@jitl/quickjs-wasmfile-release-sync/emscripten-module': createRequire(import.meta.url).resolve(
          '@jitl/quickjs-wasmfile-release-sync/emscripten-module',
        ),
      },
    }),
    bundle({
      entryPoints: ['src/scripting/sandbox/guest.ts'],
      outfile: `${folder}/sandbox.api.js`,
      format: 'iife',
      platform: 'neutral',
      target: 'es2023',
      // Its value is the `start` function, and it leaves no global behind.
      globalName: 'guest',
      banner: { js: '(()=>{' },
      footer: { js: 'return guest.start})()' },
    }),
  ]);
  return inputs.flat();
}
