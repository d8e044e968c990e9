import { Data, NtExecutable, NtExecutableResource, Resource } from 'resedit';
import sharp from 'sharp';
import manifest from '../../package.json' with { type: 'json' };

/** Node runs the program in the resource of this name if the digit after its fuse is 1. */
export const BLOB_NAME = 'NODE_SEA_BLOB';
export const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

const RT_RCDATA = 10;
const ENGLISH = { lang: 1033, codepage: 1200 };
const ICON_SIZES = [16, 32, 48, 256];

/**
 * Makes the product's exe from Node's: it gets the program, and the product's name, version and icon, and loses Node's
 * signature, which any change would break. The program goes in as postject would put it, in a fifth of the time.
 */
export async function windowsExecutable(node: Buffer, blob: Buffer, version: string): Promise<Buffer> {
  const fuse = node.indexOf(`${FUSE}:0`);
  if (fuse < 0) throw new Error('This Node cannot become a single executable.');
  node.write('1', fuse + FUSE.length + 1);
  const exe = NtExecutable.from(node, { ignoreCert: true });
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
  resources.entries.push({ type: RT_RCDATA, id: BLOB_NAME, lang: 0, codepage: 0, bin: new Uint8Array(blob).buffer });
  resources.outputResource(exe);
  return Buffer.from(exe.generate());
}
