// The stop that all of a user's servers obey. It is a file, so it outlasts every process.

import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { NAME } from '../../base/product.ts';

/**
 * Where a user's servers and commands meet. It depends on the home folder alone, because clients pass few variables on,
 * and a server that saw no XDG variable must still agree with a terminal that has one.
 */
export function controlFolder(): string {
  return join(homedir(), process.platform === 'win32' ? 'AppData/Local' : '.local/state', NAME, 'control');
}

/** Only the file's existence counts, so nothing that is written into it can resume a server. */
export class StopFile {
  readonly #folder: string;
  readonly #path: string;

  constructor(folder = controlFolder()) {
    this.#folder = folder;
    this.#path = join(folder, 'stopped');
  }

  /** When the stop began, in milliseconds since 1970. Undefined if there is none. */
  since(): number | undefined {
    try {
      return statSync(this.#path, { throwIfNoEntry: false })?.mtimeMs;
    } catch {
      // A service's account may have no usable home folder, and then nothing can have been stored there.
      return undefined;
    }
  }

  stop(): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#path, `Run "${NAME} resume" to let agents act again.\n`);
  }

  resume(): void {
    rmSync(this.#path, { force: true });
  }
}
