import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import { withoutSecrets } from '../../base/secrets.ts';

const IS_WINDOWS = process.platform === 'win32';
const START_LIMIT_MS = 60_000;

function flush(path: string, flags: string): void {
  const fd = openSync(path, flags);
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** The place of the installed binary, with its one previous version and the files of an upgrade under way. */
export class Slot {
  readonly previous: string;
  readonly #file: string;
  readonly #scratchPrefix: string;

  constructor(file: string) {
    this.#file = file;
    this.previous = `${file}.previous`;
    this.#scratchPrefix = `.${basename(file)}.upgrade-`;
  }

  /** A new file beside the binary, where a rename is atomic. */
  stage(): string {
    const staged = this.#scratchName();
    try {
      writeFileSync(staged, '', { flag: 'wx', mode: 0o700 });
      return staged;
    } catch (error) {
      if (!['EACCES', 'EPERM', 'EROFS'].includes(systemCodeOf(error) ?? '')) throw error;
      throw new Error(
        `The folder ${dirname(this.#file)} is read-only for this user. Upgrade as its owner, or move the binary to a folder of your own.`,
      );
    }
  }

  stageCopyOf(file: string): string {
    const staged = this.stage();
    copyFileSync(file, staged, constants.COPYFILE_FICLONE);
    flush(staged, 'r+');
    return staged;
  }

  /** Runs a staged file once, with the mode and the owner that it will have. */
  versionOf(staged: string): string {
    const { mode, uid, gid } = statSync(this.#file);
    if (process.getuid?.() === 0) chownSync(staged, uid, gid);
    chmodSync(staged, mode);
    // The system runs a file that is not a binary with sh, so it starts in an empty folder, where it can damage
    // nothing.
    const cwd = mkdtempSync(join(tmpdir(), 'da-mcp-'));
    const { status, signal, error, stdout } = spawnSync(staged, ['--version'], {
      cwd,
      env: withoutSecrets(process.env),
      encoding: 'utf8',
      timeout: START_LIMIT_MS,
      windowsHide: true,
    });
    rmSync(cwd, { recursive: true, force: true });
    if (status === 0) return stdout.trim();
    throw new Error(
      `The new binary does not start (${error ? messageOf(error) : `it ended with ${signal ?? `code ${status}`}`}).`,
    );
  }

  swapIn(staged: string, keepsPrevious: boolean): void {
    // Windows lets a running exe be renamed, but not replaced. Elsewhere the name is never without a binary.
    const outgoing = IS_WINDOWS ? this.#scratchName() : this.stageCopyOf(this.#file);
    if (IS_WINDOWS) renameSync(this.#file, outgoing);
    try {
      renameSync(staged, this.#file);
    } catch (error) {
      if (IS_WINDOWS) renameSync(outgoing, this.#file);
      throw error;
    }
    if (keepsPrevious) {
      if (IS_WINDOWS && existsSync(this.previous)) renameSync(this.previous, this.#scratchName());
      renameSync(outgoing, this.previous);
    }
    if (!IS_WINDOWS) flush(dirname(this.#file), 'r');
  }

  clearLeftovers(): void {
    // Without the binary, a leftover may be the only copy.
    if (!existsSync(this.#file)) return;
    const folder = dirname(this.#file);
    for (const name of readdirSync(folder).filter((entry) => entry.startsWith(this.#scratchPrefix))) {
      try {
        rmSync(join(folder, name));
      } catch {
        // A server still runs from it; a later upgrade clears it.
      }
    }
  }

  #scratchName(): string {
    return join(
      dirname(this.#file),
      `${this.#scratchPrefix}${randomBytes(4).toString('hex')}${IS_WINDOWS ? '.exe' : ''}`,
    );
  }
}
