import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import checksums from '../../../tessdata/checksums.json' with { type: 'json' };
import { quote, UsageError } from '../../base/errors.ts';
import type { Settings } from '../../base/settings.ts';
import { ENGLISH } from '../../vision/languages/catalogue.ts';
import type { Say } from '../commands.ts';
import { downloadFile, type Transfer } from '../download.ts';

const MAX_PACK_BYTES = 32 * 2 ** 20;
const CHECKSUMS = new Map(Object.entries(checksums));

export async function installPacks(
  lang: string,
  { tessdataDir, tessdataUrl }: Settings,
  isDryRun: boolean,
  transfer: Transfer,
  say: Say,
): Promise<void> {
  const names = lang
    .toLowerCase()
    .split(/[+,]/)
    .map((name) => name.trim());
  const unknown = names.find((name) => !CHECKSUMS.has(name));
  if (unknown !== undefined)
    throw new UsageError(`${quote(unknown)} is not a language pack. There are: ${[...CHECKSUMS.keys()].join(' ')}.`);
  for (const name of names) {
    const file = join(tessdataDir, `${name}.traineddata`);
    if (name === ENGLISH || (existsSync(file) && hash('sha256', readFileSync(file)) === CHECKSUMS.get(name))) {
      say(`The pack ${name} is there already.`);
      continue;
    }
    // It may be a better model that the user chose.
    if (existsSync(file))
      throw new Error(`${file} is not the tessdata_fast pack, and was left alone. Remove it to get that one.`);
    const address = `${tessdataUrl.replace(/\/$/, '')}/${name}.traineddata`;
    say(`${isDryRun ? 'Would download' : 'Downloading'} ${address} to ${file}`);
    if (isDryRun) continue;
    mkdirSync(tessdataDir, { recursive: true });
    const staged = `${file}.${process.pid}.part`;
    try {
      if ((await downloadFile(address, staged, MAX_PACK_BYTES, transfer)) !== CHECKSUMS.get(name)) {
        throw new Error(
          `The download of ${name} has the wrong checksum, and was discarded. Try again, or check DA_MCP_TESSDATA_URL.`,
        );
      }
      renameSync(staged, file);
    } finally {
      rmSync(staged, { force: true });
    }
  }
}
