import { readFileSync, writeFileSync } from 'node:fs';
import { Data, NtExecutable, NtExecutableResource, Resource } from 'resedit';
import sharp from 'sharp';
import manifest from '../../package.json' with { type: 'json' };

const ENGLISH = { lang: 1033, codepage: 1200 };
const ICON_SIZES = [16, 32, 48, 256];

/** Any change would leave Node's own signature broken. */
export function dropSignature(file: string): void {
  writeFileSync(file, Buffer.from(NtExecutable.from(readFileSync(file), { ignoreCert: true }).generate()));
}

/** Gives the exe the product's name, version and icon. */
export async function rebrand(file: string, version: string): Promise<void> {
  const exe = NtExecutable.from(readFileSync(file));
  const resources = NtExecutableResource.from(exe);
  const [info] = Resource.VersionInfo.fromEntries(resources.entries);
  const [major, minor, patch] = version.split(/\D/).map(Number);
  info.setFileVersion(major, minor, patch);
  info.setProductVersion(major, minor, patch);
  info.setStringValues(ENGLISH, {
    CompanyName: 'The da-mcp authors',
    ProductName: manifest.name,
    InternalName: manifest.name,
    OriginalFilename: `${manifest.name}.exe`,
    FileDescription: `${manifest.name}: desktop automation for AI agents`,
    LegalCopyright: 'MIT licence',
    FileVersion: version,
    ProductVersion: version,
  });
  info.outputToResourceEntries(resources.entries);

  const icons = await Promise.all(
    ICON_SIZES.map(async (size) =>
      Data.RawIconItem.from(await sharp('sea/icon.svg').resize(size).png().toBuffer(), size, size, 32),
    ),
  );
  const [{ id, lang }] = Resource.IconGroupEntry.fromEntries(resources.entries);
  Resource.IconGroupEntry.replaceIconsForResource(resources.entries, id, lang, icons);
  resources.outputResource(exe);
  writeFileSync(file, Buffer.from(exe.generate()));
}
