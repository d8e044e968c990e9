import { type BuildOptions, build, type Plugin } from 'esbuild';

/** The x11 package also holds an X server, GL and 3D bindings, which would only lengthen every start. */
const withoutXServer: Plugin = {
  name: 'without-x-server',
  setup(bundler) {
    bundler.onLoad(
      { filter: /x11[\\/]lib[\\/](xserver[\\/]|fdpass-bun|ext[\\/](glx|render|xv|dri3|present|apple-wm))/ },
      () => ({ contents: '' }),
    );
  },
};

/** Bundles, and returns the files that went in. */
export async function bundle(options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({
    bundle: true,
    platform: 'node',
    // jsonc-parser's main entry loads its parts in a way that no bundler can follow.
    mainFields: ['module', 'main'],
    target: 'node22',
    // Less to parse at start-up.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    logLevel: 'warning',
    // Only the npm package looks for optional packages beside itself.
    logOverride: { 'empty-import-meta': 'silent' },
    alias: { '@modelcontextprotocol/server/_shims': './scripts/build/sdk-shims.ts' },
    ...options,
    plugins: [withoutXServer, ...(options.plugins ?? [])],
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  );
}
