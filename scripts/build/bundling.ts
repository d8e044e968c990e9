import { type BuildOptions, build } from 'esbuild';

/** Bundles, and returns the files that went in. */
export async function bundle(options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({
    bundle: true,
    platform: 'node',
    // jsonc-parser's main entry loads its parts in a way that no bundler can follow.
    mainFields: ['module', 'main'],
    target: 'node22',
    // Less to parse at start-up. Names stay, for readable stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    logLevel: 'warning',
    alias: { '@modelcontextprotocol/server/_shims': './scripts/build/sdk-shims.ts' },
    ...options,
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  );
}
