// Where an installed Tesseract and its language packs are.
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import type { Settings } from '../base/settings.ts';
import type { PackSource } from '../vision/ocr/languages.ts';

/** Tesseract 4 does not say where its packs are. */
const USUAL_PACK_FOLDERS = [
  '/usr/share/tesseract-ocr/5/tessdata',
  '/usr/share/tesseract-ocr/4.00/tessdata',
  '/usr/share/tessdata',
  '/usr/share/tesseract/tessdata',
];

export async function tesseractProgram({ tesseractBin }: Settings): Promise<string> {
  const found = await which(tesseractBin, { nothrow: true });
  return found ? resolve(found) : tesseractBin;
}

async function reportedPackFolders(settings: Settings): Promise<string[]> {
  const listing = await promisify(execFile)(await tesseractProgram(settings), ['--list-langs'], {
    timeout: 5000,
    windowsHide: true,
  }).catch(() => undefined);
  return /"(.+)"/.exec(listing?.stdout ?? '')?.slice(1) ?? [];
}

export function languagePacks(settings: Settings): PackSource {
  let reported: Promise<string[]> | undefined;
  return {
    async folders() {
      reported ??= reportedPackFolders(settings);
      return [settings.tessdataDir, ...(await reported), ...USUAL_PACK_FOLDERS];
    },
    remedy: (name) =>
      `Run \`da-mcp install-tesseract --lang ${name}\`, or put ${name}.traineddata in ${settings.tessdataDir}.`,
  };
}
