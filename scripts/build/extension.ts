// Packs the VS Code extension for one target, with that target's binary inside.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { type Zippable, zipSync } from 'fflate';
import sharp from 'sharp';
import writeFileAtomic from 'write-file-atomic';
import { MANIFEST } from '../../extensions/vscode/manifest.ts';
import { binaryPath } from '../../extensions/vscode/src/names.ts';
import { TOOLS } from '../../src/tools/list.ts';
import { bundle } from './bundling.ts';
import { noticesFor } from './notices.ts';
import { REQUIRE } from './package.ts';
import { executableEntry } from './zip.ts';

const CODE_FOLDER = 'build/vscode';
const ICON_SIZE = 256;
const CONTENT_TYPES = {
  exe: 'application/octet-stream',
  js: 'application/javascript',
  json: 'application/json',
  md: 'text/markdown',
  png: 'image/png',
  txt: 'text/plain',
  vsixmanifest: 'text/xml',
};
const ASSETS = {
  'Code.Manifest': 'package.json',
  'Services.Content.Details': 'README.md',
  'Services.Content.License': 'LICENSE.txt',
  'Services.Icons.Default': MANIFEST.icon,
};

export const extensionName = (target: string): string => `${MANIFEST.name}-${target}.vsix`;

const xml = (root: string): Buffer => Buffer.from(`<?xml version="1.0" encoding="utf-8"?>\n${root}\n`);
const escaped = (text: string): string => text.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function contentTypes(): Buffer {
  const types = Object.entries(CONTENT_TYPES).map(
    ([ending, type]) => `<Default Extension=".${ending}" ContentType="${type}"/>`,
  );
  return xml(`<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${types.join('')}</Types>`);
}

/** What a marketplace reads. The editor reads package.json. */
function packageManifest(target: string): Buffer {
  const { name, displayName, version, publisher, description, keywords, categories, engines, extensionKind } = MANIFEST;
  const assets = Object.entries(ASSETS).map(
    ([type, file]) => `<Asset Type="Microsoft.VisualStudio.${type}" Path="extension/${file}" Addressable="true"/>`,
  );
  return xml(`<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}" TargetPlatform="${target}"/>
    <DisplayName>${escaped(displayName)}</DisplayName>
    <Description xml:space="preserve">${escaped(description)}</Description>
    <Tags>${escaped(keywords.join())}</Tags>
    <Categories>${categories.join()}</Categories>
    <GalleryFlags>Public</GalleryFlags>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${extensionKind.join()}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExecutesCode" Value="true"/>
    </Properties>
    <License>extension/LICENSE.txt</License>
    <Icon>extension/${MANIFEST.icon}</Icon>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>${assets.join('')}</Assets>
</PackageManifest>`);
}

export interface ExtensionOptions {
  readonly target: string;
  readonly binary: string;
  readonly output: string;
  /** Compressing the binary takes seconds, which only a download repays. */
  readonly isCompressed?: boolean;
}

export async function buildExtension({
  target,
  binary,
  output,
  isCompressed = false,
}: ExtensionOptions): Promise<void> {
  rmSync(CODE_FOLDER, { recursive: true, force: true });
  const inputs = await bundle({
    entryPoints: ['extensions/vscode/src/extension.ts'],
    outdir: CODE_FOLDER,
    format: 'esm',
    splitting: true,
    banner: { js: REQUIRE },
    external: ['vscode'],
    define: { TOOL_NAMES: JSON.stringify(TOOLS.map(({ name }) => name)) },
  });
  const files: Zippable = {
    'package.json': Buffer.from(JSON.stringify(MANIFEST, undefined, 2)),
    'README.md': readFileSync('extensions/vscode/README.md'),
    'LICENSE.txt': readFileSync('LICENSE'),
    'notices.txt': Buffer.from(noticesFor(inputs)),
    [MANIFEST.icon]: await sharp('sea/icon.svg').resize(ICON_SIZE).png().toBuffer(),
    ...Object.fromEntries(readdirSync(CODE_FOLDER).map((name) => [name, readFileSync(`${CODE_FOLDER}/${name}`)])),
    [binaryPath(target.split('-')[0])]: executableEntry(readFileSync(binary), isCompressed),
  };
  const archive = zipSync({
    '[Content_Types].xml': contentTypes(),
    'extension.vsixmanifest': packageManifest(target),
    ...Object.fromEntries(Object.entries(files).map(([name, file]) => [`extension/${name}`, file])),
  });
  await writeFileAtomic(output, Buffer.from(archive.buffer, archive.byteOffset, archive.length), { fsync: false });
}
