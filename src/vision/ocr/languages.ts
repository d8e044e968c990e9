import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DaError, quote } from '../../base/errors.ts';
import type { Language } from './recogniser.ts';

export const ENGLISH = 'eng';
const MOST_LANGUAGES = 4;

export function parseLanguages(lang: string): string[] {
  const names = [
    ...new Set(
      lang
        .toLowerCase()
        .split(/[+,]/)
        .map((name) => name.trim()),
    ),
  ];
  if (names.length <= MOST_LANGUAGES && names.every((name) => /^[a-z]{3}(_[a-z]+){0,2}$/.test(name))) return names;
  throw new DaError(
    'INVALID_ARGUMENT',
    `${quote(lang)} does not name up to ${MOST_LANGUAGES} languages`,
    "Use Tesseract's codes, such as deu or eng+jpn.",
  );
}

export interface PackSource {
  /** In the order in which they are searched. */
  folders(): Promise<string[]>;
  /** The step that gets a missing pack. */
  remedy(name: string): string;
}

export async function findLanguages(lang: string, source: PackSource): Promise<Language[]> {
  const names = parseLanguages(lang);
  const folders = names.some((name) => name !== ENGLISH) ? await source.folders() : [];
  return names.map((name) => {
    if (name === ENGLISH) return { name };
    const file = folders.map((folder) => join(folder, `${name}.traineddata`)).find(existsSync);
    if (file) return { name, file };
    throw new DaError('OCR_FAILED', `the language pack ${name} is not installed`, source.remedy(name));
  });
}
