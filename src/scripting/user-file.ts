// Files that the user names on the command line.
import { readFileSync, statSync } from 'node:fs';
import { messageOf, quote, systemCodeOf, UsageError } from '../base/errors.ts';

const STDIN = 0;
const ENCODINGS_BY_MARK: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Decodes UTF-8, or UTF-16 as PowerShell's `>` and Excel's "Unicode Text" write it. */
export function decodeText(bytes: Buffer, givenEncoding = 'utf-8'): string {
  const encoding = ENCODINGS_BY_MARK[bytes.toString('hex', 0, 2)] ?? givenEncoding;
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    if (error instanceof RangeError) throw new UsageError(`${quote(encoding)} is no known encoding.`);
    throw new UsageError(`it is not ${encoding.toUpperCase()} text. Save it as UTF-8.`);
  }
  if (!text.includes('\0')) return text;
  const line = text.slice(0, text.indexOf('\0')).split('\n').length;
  throw new UsageError(`line ${line} has a NUL character, as UTF-16 without its mark does. Save it as UTF-8.`);
}

/** Reads a file, or stdin for `-`, and names it in any error of `parse`. */
export function readUserFile<T>(file: string, maxBytes: number, parse: (bytes: Buffer) => T): T {
  try {
    const bytes =
      file !== '-' && statSync(file).size > maxBytes ? undefined : readFileSync(file === '-' ? STDIN : file);
    if (!bytes || bytes.length > maxBytes) throw new UsageError(`it has over ${maxBytes} bytes. Split it.`);
    return parse(bytes);
  } catch (error) {
    throw new UsageError(
      `${file} cannot be used: ${systemCodeOf(error) === 'ENOENT' ? 'it does not exist.' : messageOf(error)}`,
    );
  }
}
