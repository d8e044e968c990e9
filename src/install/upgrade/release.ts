import semver from 'semver';
import * as z from 'zod';
import { downloadText, type Transfer } from '../download.ts';

const ASSET = z.object({ name: z.string(), browser_download_url: z.url(), digest: z.string().nullish() });
const RELEASE = z.object({ tag_name: z.string(), assets: z.array(ASSET) });

export type Asset = z.output<typeof ASSET>;

export interface Release {
  readonly version: string;
  readonly assets: readonly Asset[];
}

export async function latestRelease(address: string, transfer: Transfer): Promise<Release> {
  const text = await downloadText(address, transfer);
  let release: z.output<typeof RELEASE>;
  try {
    release = RELEASE.parse(JSON.parse(text));
  } catch {
    const what = /^\s*</.test(text) ? "a web page (HTML), such as a network's sign-in page," : 'something else';
    throw new Error(
      `The update address answered with ${what} in place of a release. Check the network and DA_MCP_UPDATE_URL.`,
    );
  }
  const version = semver.clean(release.tag_name);
  if (!version)
    throw new Error(`The latest release is tagged ${JSON.stringify(release.tag_name)}, which is not a version.`);
  return { version, assets: release.assets };
}
