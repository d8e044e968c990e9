import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { messageOf } from '../../base/errors.ts';
import { isRecord } from '../../base/json.ts';
import { NAME } from '../../base/product.ts';
import { fileOf, type McpClient } from './catalogue.ts';
import { type ConfigFormat, type Table, withValue } from './formats.ts';
import { JSON_FORMAT } from './json-format.ts';
import { TOML_FORMAT } from './toml-format.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** A copy as plain JSON data, without prototypes or the parsers' own classes for dates. */
const plain = (data: unknown): unknown =>
  JSON.parse(JSON.stringify(data, (_, value) => (typeof value === 'bigint' ? String(value) : value)) ?? 'null');
const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(plain(a), plain(b));

/** A client's configuration, of which only the entry named da-mcp is ever changed. */
export class ConfigFile {
  readonly path: string;
  readonly text: string;
  readonly #mark: string;
  readonly #format: ConfigFormat;
  readonly #container: string;
  readonly #data: Table;

  constructor(path: string, container: string) {
    this.path = path;
    this.#container = container;
    this.#format = path.endsWith('.toml') ? TOML_FORMAT : JSON_FORMAT;
    try {
      const bytes = lstatSync(path, { throwIfNoEntry: false }) ? readFileSync(path) : Buffer.alloc(0);
      if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not saved as UTF-8');
      this.#mark = bytes.toString().startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
      this.text = bytes.toString().slice(this.#mark.length);
      const data = this.#format.parse(this.text);
      if (!isRecord(data) || !isRecord(data[container] ?? {}))
        throw new Error(`${isRecord(data) ? container : 'its content'} is not an object`);
      this.#data = data;
    } catch (error) {
      throw new Error(`${path} was left alone: ${messageOf(error)}. Mend it, and run this again.`);
    }
  }

  get entry(): Table | undefined {
    const entry = (this.#data[this.#container] as Table | undefined)?.[NAME];
    return isRecord(entry) ? entry : undefined;
  }

  /** The text with this entry, or with none. */
  textWith(entry: Table | undefined): string {
    const path = [this.#container, NAME];
    const text = this.#patched(this.text, path, this.entry, entry);
    // An empty list of servers counts as none.
    const split = ({ [this.#container]: servers = {}, ...rest }: Table): unknown => [servers, rest];
    if (isSame(split(this.#format.parse(text) as Table), split(withValue(this.#data, path, entry)))) return text;
    throw new Error(
      `${this.path} was left alone, as more than the entry would have changed. Look for a key that it has twice.`,
    );
  }

  save(text: string): void {
    mkdirSync(dirname(this.path), { recursive: true });
    // The write follows links and keeps the mode. A new file is private, because it may later hold a token.
    writeFileAtomic.sync(this.path, this.#mark + text, existsSync(this.path) ? {} : { mode: 0o600 });
  }

  get isReadableByOthers(): boolean {
    return process.platform !== 'win32' && (statSync(this.path).mode & 0o044) !== 0;
  }

  /** Changes as little as it can, so that comments inside the entry stay too. */
  #patched(text: string, path: readonly string[], old: unknown, value: unknown): string {
    if (isSame(old, value)) return text;
    if (!isRecord(old) || !isRecord(value)) return this.#format.set(text, path, value);
    return Object.keys({ ...value, ...old }).reduce(
      (current, key) => this.#patched(current, [...path, key], old[key], value[key]),
      text,
    );
  }
}

/** The client's files that have an entry, the preferred one first. A file that does not parse has none. */
export function filesWithEntry({ files, container }: McpClient): ConfigFile[] {
  return files.flatMap((path) => {
    try {
      const config = new ConfigFile(path, container);
      return config.entry ? config : [];
    } catch {
      return [];
    }
  });
}

export const isSetUp = (client: McpClient): boolean =>
  filesWithEntry(client).some(({ path }) => path === fileOf(client));
