import manifest from '../../package.json' with { type: 'json' };

/** What a binary is told when it is built. */
export interface BuildInfo {
  readonly version: string;
  /** A GitHub-style "latest release" address. */
  readonly updateUrl?: string;
  /** The Ed25519 key that releases must be signed with: SPKI, in base64. */
  readonly publicKey?: string;
}

declare const BUILD_INFO: BuildInfo | undefined;

export const BUILD: BuildInfo = typeof BUILD_INFO === 'undefined' ? { version: manifest.version } : BUILD_INFO;
export const NAME: string = manifest.name;
export const VERSION: string = BUILD.version;
export const DESCRIPTION: string = manifest.description;

/** The name of the binary for a target such as linux-x64, in dist/ and in a release. */
export const assetName = (target = `${process.platform}-${process.arch}`): string =>
  `${NAME}-${target}${target.startsWith('win32') ? '.exe' : ''}`;
