import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import type { ReadAsset } from '../../base/assets.ts';
import { DaError, quote } from '../../base/errors.ts';
import { BUILT_IN_PACKS, ENGLISH } from '../languages/catalogue.ts';
import type { Language } from './recogniser.ts';

const MAX_LANGUAGES = 4;

export function parseLanguages(lang: string): string[] {
  const names = [
    ...new Set(
      lang
        .toLowerCase()
        .split(/[+,]/)
        .map((name) => name.trim()),
    ),
  ];
  if (names.length <= MAX_LANGUAGES && names.every((name) => /^[a-z]{3}(_[a-z]+){0,2}$/.test(name))) return names;
  throw new DaError(
    'INVALID_ARGUMENT',
    `${quote(lang)} does not name up to ${MAX_LANGUAGES} languages`,
    "Use Tesseract's codes, such as deu or eng+jpn.",
  );
}

export interface PackSource {
  /** Where the user's own packs are, which go before the built-in ones. */
  readonly ownFolder?: string;
  /** In the order in which they are searched for a pack that is not built in. */
  folders(): Promise<string[]>;
  /** The step that gets a missing pack. */
  remedy(name: string): string;
}

const isBuiltIn = (name: string): boolean => name === ENGLISH || BUILT_IN_PACKS.some((pack) => pack === name);

/** Finds language packs, and unpacks each built-in one when it is first needed. */
export class Packs {
  readonly #readAsset: ReadAsset;
  readonly #source: PackSource;
  readonly #unpacked = new Map<string, Language>();

  constructor(readAsset: ReadAsset, source: PackSource) {
    this.#readAsset = readAsset;
    this.#source = source;
  }

  builtIn(name: string): Language {
    let language = this.#unpacked.get(name);
    if (!language) {
      const pack =
        name === ENGLISH
          ? this.#readAsset('eng.traineddata')
          : brotliDecompressSync(this.#readAsset(`${name}.traineddata.br`));
      const data = new Uint8Array(new SharedArrayBuffer(pack.length));
      data.set(pack);
      language = { name, source: data };
      this.#unpacked.set(name, language);
    }
    return language;
  }

  /** The packs that a caller or a setting names, apart from English, which is always read. */
  async named(lang: string): Promise<Language[]> {
    const names = parseLanguages(lang).filter((name) => name !== ENGLISH);
    const folders = names.every(isBuiltIn) ? [] : await this.#source.folders();
    return names.map((name) => {
      const places = isBuiltIn(name) ? [this.#source.ownFolder ?? []].flat() : folders;
      const file = places.map((folder) => join(folder, `${name}.traineddata`)).find(existsSync);
      if (file) return { name, source: file };
      if (isBuiltIn(name)) return this.builtIn(name);
      throw new DaError('OCR_FAILED', `the language pack ${name} is not installed`, this.#source.remedy(name));
    });
  }

  release(): void {
    this.#unpacked.clear();
  }
}
