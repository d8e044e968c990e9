import { type ChildProcess, execFileSync, type SpawnOptions, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ProcessGroup, removeFolder } from './processes.ts';

/** An empty home folder, and programs that end with it. */
export class PrivateDesktop {
  readonly home = mkdtempSync(join(tmpdir(), 'da-mcp-test-'));
  readonly env: Record<string, string>;
  readonly #processes = new ProcessGroup();

  constructor(env: Record<string, string> = {}) {
    this.env = { PATH: process.env.PATH ?? '', LANG: 'C.UTF-8', HOME: this.home, XDG_RUNTIME_DIR: this.home, ...env };
  }

  open(argv: readonly string[], options: SpawnOptions = {}): ChildProcess {
    return this.#processes.start(argv, { ...options, env: { ...this.env, ...options.env } });
  }

  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, { env: this.env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
  }

  processIds(): number[] {
    return this.#processes.ids();
  }

  async stop(): Promise<void> {
    await this.#processes.stop();
    // The document portal leaves its mount behind when it is killed.
    if (existsSync(this.home) && readdirSync(this.home).includes('doc'))
      spawnSync('fusermount3', ['-uz', join(this.home, 'doc')]);
    // A program that the server launched may still be saving its settings.
    await removeFolder(this.home);
  }
}
