// The stop that all of a user's servers obey. It is a file, so it outlasts every process.

import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { controlFolder } from '../../base/control-folder.ts';
import { NAME } from '../../base/product.ts';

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
