// Where an installed Tesseract and its language packs are.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { helperEnvironment } from '../../base/secrets.ts';
import type { Settings } from '../../base/settings.ts';
import type { PackSource } from '../../vision/ocr/languages.ts';

/** Tesseract 4 does not say where its packs are. */
const DEFAULT_PACK_FOLDERS = [
  '/usr/share/tesseract-ocr/5/tessdata',
  '/usr/share/tesseract-ocr/4.00/tessdata',
  '/usr/share/tessdata',
  '/usr/share/tesseract/tessdata',
];

/** The Windows installers leave PATH alone, and a running client would not see a change to it anyway. */
function defaultLocations(): string[] {
  if (process.platform === 'darwin') return ['/opt/homebrew/bin/tesseract', '/usr/local/bin/tesseract'];
  const { ProgramFiles, ProgramW6432, LOCALAPPDATA } = process.env;
  const folders =
    process.platform === 'win32'
      ? [ProgramFiles, ProgramW6432, LOCALAPPDATA && join(LOCALAPPDATA, 'Programs'), 'C:\\Program Files']
      : [];
  return folders.flatMap((folder) => (folder ? join(folder, 'Tesseract-OCR/tesseract.exe') : []));
}

export async function findTesseract({ tesseractBin }: Settings): Promise<string | undefined> {
  const found = await which(tesseractBin, { nothrow: true });
  return found ? resolve(found) : tesseractBin === 'tesseract' ? defaultLocations().find(existsSync) : undefined;
}

async function reportedPackFolders(settings: Settings): Promise<string[]> {
  const program = await findTesseract(settings);
  if (!program) return [];
  const listing = await promisify(execFile)(program, ['--list-langs'], {
    env: helperEnvironment(process.env),
    timeout: 5000,
    windowsHide: true,
  }).catch(() => undefined);
  return /"(.+)"/.exec(listing?.stdout ?? '')?.slice(1) ?? [];
}

export function languagePacks(settings: Settings): PackSource {
  let reported: Promise<string[]> | undefined;
  return {
    ownFolder: settings.tessdataDir,
    async folders() {
      reported ??= reportedPackFolders(settings);
      return [settings.tessdataDir, ...(await reported), ...DEFAULT_PACK_FOLDERS];
    },
    remedy: (name) =>
      `Run \`da-mcp install-tesseract --lang ${name}\`, or put ${name}.traineddata in ${settings.tessdataDir}.`,
  };
}
