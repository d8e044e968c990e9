import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { systemCodeOf } from '../base/errors.ts';
import { tryLock, type Unlock } from '../base/lock.ts';
import { defaultTokenPath } from '../base/settings/http.ts';
import type { Settings } from '../base/settings.ts';
import { createWholeFile } from '../base/whole-file.ts';

const TOKEN_FORM = /^[\w-]{43}$/;
const OWNER_ONLY = 0o600;

export const newToken = (): string => randomBytes(32).toString('base64url');

/** Compares in constant time. */
export const isToken = (presented: string, token: string): boolean =>
  TOKEN_FORM.test(presented) && timingSafeEqual(Buffer.from(token), Buffer.from(presented));

/** The secret that HTTP clients present, alone in its file. */
export class TokenFile {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Makes one if there is none. */
  async obtain(): Promise<string> {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // Of two servers that start together, the later one reads the other's.
    if (!existsSync(this.path))
      await createWholeFile(this.path, Buffer.from(newToken()), OWNER_ONLY).catch(
        (error) => existsSync(this.path) || Promise.reject(error),
      );
    this.#restrict();
    const token = this.#read();
    if (token) return token;
    throw new Error(`${this.path} does not hold a token of 43 characters. Run \`da-mcp token regenerate\`.`);
  }

  regenerate(): string {
    const token = newToken();
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(this.path, token, { mode: OWNER_ONLY });
    return token;
  }

  /** Reads the file each time, so that a new token takes effect at once. */
  accepts(presented: string): boolean {
    const token = existsSync(this.path) ? this.#read() : undefined;
    return token !== undefined && isToken(presented, token);
  }

  #restrict(): void {
    try {
      if (process.platform !== 'win32' && statSync(this.path).mode & 0o077) chmodSync(this.path, OWNER_ONLY);
    } catch (error) {
      // A container's secret is mounted read-only, with the mode that the operator chose.
      if (systemCodeOf(error) !== 'EROFS') throw error;
    }
  }

  #read(): string | undefined {
    return TOKEN_FORM.exec(readFileSync(this.path, 'utf8').trim())?.[0];
  }
}

type TokenSettings = Pick<Settings, 'tokenPath' | 'port'>;

const lockName = (...parts: unknown[]): string => `token-${hash('sha256', parts.join('\0')).slice(0, 32)}`;

const portPathOf = ({ tokenPath, port }: TokenSettings): string => `${tokenPath}-${port}`;

/** The port's own file if it has been given one, and otherwise the one that the settings name. */
export function existingTokenFileOf(settings: TokenSettings): TokenFile {
  const hasOwn = settings.tokenPath === defaultTokenPath() && existsSync(portPathOf(settings));
  return new TokenFile(hasOwn ? portPathOf(settings) : settings.tokenPath);
}

/**
 * Picks the token file for the server on a port, which keeps the claim while it runs. The default file serves one
 * server at a time. One that starts beside it gets a file named after its port, and keeps that from then on.
 */
export async function claimTokenFile(settings: TokenSettings): Promise<{ file: TokenFile; release?: Unlock }> {
  const file = existingTokenFileOf(settings);
  if (file.path !== defaultTokenPath()) return { file };
  // A server that has the default file holds both locks, so the first tells whether it is the one on this port.
  const unlockPort = await tryLock(lockName(file.path, settings.port));
  if (!unlockPort) return { file };
  const unlockFile = await tryLock(lockName(file.path));
  const release = (): void => {
    unlockFile?.();
    unlockPort();
  };
  if (unlockFile) return { file, release };
  release();
  return { file: new TokenFile(portPathOf(settings)) };
}

/** The file that the server with these settings uses, or would use if it started now. */
export async function tokenFileOf(settings: TokenSettings): Promise<TokenFile> {
  const { file, release } = await claimTokenFile(settings);
  release?.();
  return file;
}
