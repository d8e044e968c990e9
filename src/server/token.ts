import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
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
    if (process.platform !== 'win32' && statSync(this.path).mode & 0o077) chmodSync(this.path, OWNER_ONLY);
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

  #read(): string | undefined {
    return TOKEN_FORM.exec(readFileSync(this.path, 'utf8').trim())?.[0];
  }
}

type TokenSettings = Pick<Settings, 'tokenPath' | 'port'>;

const lockName = (...parts: unknown[]): string =>
  `token-${createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 32)}`;

/**
 * Picks the token file for the server on a port, which keeps the claim while it runs. The default file serves one
 * server at a time. One that starts beside it gets a file named after its port, and keeps that from then on.
 */
export async function claimTokenFile({
  tokenPath,
  port,
}: TokenSettings): Promise<{ file: TokenFile; release: Unlock }> {
  const ownPath = `${tokenPath}-${port}`;
  const unclaimed = (path: string) => ({ file: new TokenFile(path), release: () => undefined });
  if (tokenPath !== defaultTokenPath()) return unclaimed(tokenPath);
  if (existsSync(ownPath)) return unclaimed(ownPath);
  // A server that has the default file holds both locks, so the first tells whether it is the one on this port.
  const unlockPort = await tryLock(lockName(tokenPath, port));
  if (!unlockPort) return unclaimed(tokenPath);
  const unlockFile = await tryLock(lockName(tokenPath));
  const release = (): void => {
    unlockFile?.();
    unlockPort();
  };
  if (unlockFile) return { file: new TokenFile(tokenPath), release };
  release();
  return unclaimed(ownPath);
}

/** The file that the server with these settings uses, or would use if it started now. */
export async function tokenFileOf(settings: TokenSettings): Promise<TokenFile> {
  const { file, release } = await claimTokenFile(settings);
  release();
  return file;
}
