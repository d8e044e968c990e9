import { randomBytes, timingSafeEqual } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { createWholeFile } from '../base/whole-file.ts';

const TOKEN_FORM = /^[\w-]{43}$/;
const OWNER_ONLY = 0o600;

const newToken = (): string => randomBytes(32).toString('base64url');

/** The secret that HTTP clients present, alone in its file. */
export class TokenFile {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Makes one if there is none. */
  async obtain(): Promise<string> {
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    // Of two servers that start together, the later one reads the other's.
    if (!existsSync(this.#path))
      await createWholeFile(this.#path, Buffer.from(newToken()), OWNER_ONLY).catch(
        (error) => existsSync(this.#path) || Promise.reject(error),
      );
    if (process.platform !== 'win32' && statSync(this.#path).mode & 0o077) chmodSync(this.#path, OWNER_ONLY);
    const token = this.#read();
    if (token) return token;
    throw new Error(`${this.#path} does not hold a token of 43 characters. Run \`da-mcp token regenerate\`.`);
  }

  regenerate(): string {
    const token = newToken();
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(this.#path, token, { mode: OWNER_ONLY });
    return token;
  }

  /** Reads the file each time, so that a new token takes effect at once. */
  accepts(presented: string): boolean {
    const token = existsSync(this.#path) ? this.#read() : undefined;
    return (
      token !== undefined && TOKEN_FORM.test(presented) && timingSafeEqual(Buffer.from(token), Buffer.from(presented))
    );
  }

  #read(): string | undefined {
    return TOKEN_FORM.exec(readFileSync(this.#path, 'utf8').trim())?.[0];
  }
}
