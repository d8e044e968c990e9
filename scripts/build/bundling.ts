import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };

/** Replaces one file of a package in every bundle that holds the package. */
export interface Patch {
  readonly package: string;
  /** The file's path inside the package. */
  readonly file: string;
  /** The new text, or how to make it from the old. */
  readonly contents: string | ((source: string) => string);
}

/** A file of this project, as a string literal that a patch can import. */
export const projectFile = (path: string): string => JSON.stringify(resolve(path));

/** The x11 package also holds an X server and bindings for GL, video and 3D, which would only lengthen every start. */
const UNUSED_IN_X11 = ['xserver/index', 'ext/glx', 'ext/render', 'ext/xv', 'ext/dri3', 'ext/present', 'ext/apple-wm'];

/** The member that each kind of JSON-RPC message must have, or must lack. */
const MESSAGE_MARKS = {
  Request: 'value?.method !== void 0',
  Notification: 'value?.id === void 0',
  ResultResponse: 'value?.result !== void 0',
  ErrorResponse: 'value?.error !== void 0',
};

/** The SDK asks of each message several times what kind it is, and a schema takes long to say no. */
function withQuickGuards(source: string): string {
  return Object.entries(MESSAGE_MARKS).reduce((patched, [kind, mark]) => {
    const guard = `const isJSONRPC${kind} = (value) => `;
    if (!patched.includes(guard)) throw new Error(`The SDK has no isJSONRPC${kind} to patch.`);
    return patched.replace(guard, `${guard}${mark} && `);
  }, source);
}

const COMMON_PATCHES: readonly Patch[] = [
  ...UNUSED_IN_X11.map((name) => ({ package: 'x11', file: `lib/${name}.js`, contents: '' })),
  {
    package: '@modelcontextprotocol/server',
    file: 'dist/shimsNode.mjs',
    contents: `export * from ${projectFile('scripts/build/sdk-shims.ts')};`,
  },
  { package: '@modelcontextprotocol/server', file: 'dist/src-Bhyim4Xz.mjs', contents: withQuickGuards },
];

const folderOf = (patch: Patch): string => `node_modules/${patch.package}/`;

/** An upgrade that moves a patched file would otherwise undo the patch unnoticed, so that fails the build. */
function applying(patches: readonly Patch[]): Plugin {
  return {
    name: 'patches',
    setup(bundler) {
      for (const patch of patches) {
        const filter = new RegExp(`${folderOf(patch)}${patch.file}$`.replaceAll('/', '[\\\\/]'));
        const { contents } = patch;
        bundler.onLoad({ filter }, ({ path }) => ({
          contents: typeof contents === 'string' ? contents : contents(readFileSync(path, 'utf8')),
        }));
      }
      bundler.onEnd(({ metafile }) => {
        const files = Object.keys(metafile?.inputs ?? {});
        const unmatched = patches
          .filter((patch) => files.some((file) => file.includes(folderOf(patch))))
          .filter((patch) => !files.some((file) => file.endsWith(folderOf(patch) + patch.file)));
        return {
          errors: unmatched.map((patch) => ({
            text: `The patch for ${patch.file} matches nothing in ${patch.package}.`,
          })),
        };
      });
    },
  };
}

/** Bundles, and returns the files that went in. */
export async function bundle(options: BuildOptions, patches: readonly Patch[] = []): Promise<string[]> {
  const { metafile } = await build({
    bundle: true,
    platform: 'node',
    // jsonc-parser's main entry loads its parts in a way that no bundler can follow.
    mainFields: ['module', 'main'],
    target: manifest.engines.node.replace('>=', 'node'),
    // Less to parse at start-up.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    logLevel: 'warning',
    // Only the npm package looks for optional packages beside itself.
    logOverride: { 'empty-import-meta': 'silent' },
    ...options,
    plugins: [applying([...COMMON_PATCHES, ...patches]), ...(options.plugins ?? [])],
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  );
}
