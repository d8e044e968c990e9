// What a task is, and the home folder and servers that it is set up with.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { CHROMIUM_FLAGS, chromiumPath } from '../../../test/desktops/chromium.ts';
import { ProcessGroup, until } from '../../../test/desktops/processes.ts';

export interface Task {
  readonly kind: 'office' | 'graphics' | 'files' | 'settings' | 'web' | 'no tree' | 'language' | 'long';
  /** All that the model is told. */
  readonly goal: string;
  /** Prepares the home folder, and gives the program that is open when the model begins. */
  setUp(stage: Stage): Program | Promise<Program>;
  /** Throws unless the task has had its effect, and nothing else has changed. */
  check(stage: Stage, answer: string): unknown;
}

export interface Program {
  readonly argv: readonly string[];
  /** A part of the title of the window that shows that the program is ready. */
  readonly title: string;
  readonly env?: Record<string, string>;
}

/** Paths are relative to the home folder. */
export class Stage {
  readonly home: string;
  readonly #servers = new ProcessGroup();

  constructor(home: string) {
    this.home = home;
    mkdirSync(home, { recursive: true });
  }

  path(file: string): string {
    return join(this.home, file);
  }

  write(file: string, content: string | Buffer = ''): string {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), content);
    return this.path(file);
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  /** The files in a folder and below it, sorted. */
  list(folder: string): string[] {
    const root = this.path(folder);
    return readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1))
      .sort();
  }

  expect(file: string, ...patterns: RegExp[]): void {
    const content = this.read(file);
    for (const pattern of patterns) assert.ok(pattern.test(content), `${file} does not match ${pattern}`);
  }

  get #options(): { cwd: string; env: NodeJS.ProcessEnv } {
    return { cwd: this.home, env: { PATH: process.env.PATH, HOME: this.home, USER: 'ada', LANG: 'C.UTF-8' } };
  }

  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, { ...this.#options, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Starts a web server on a free port of the loopback address, and gives a browser that shows one of its pages. */
  async site(command: (port: number) => string[], page: string, title: string): Promise<Program> {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    this.#servers.start(command(port), this.#options);
    const url = `http://127.0.0.1:${port}/${page}`;
    await until('the web server', () => fetch(url, { redirect: 'manual' }));
    return { argv: [chromiumPath(), ...CHROMIUM_FLAGS, '--start-maximized', url], title };
  }

  stop(): Promise<void> {
    return this.#servers.stop();
  }
}
