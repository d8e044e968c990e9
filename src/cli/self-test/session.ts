// The self-test's side of its window: it calls the ordinary tools, and asks the window what arrived.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { waitUntil } from '../../desktop/waiting.ts';
import { ownCommand } from '../../install/self.ts';
import type { Pipeline } from '../../server/pipeline.ts';
import type { ToolResult } from '../../tools/tool.ts';
import { cocoaWindowCommand } from './cocoa-window.ts';
import { LABELS, REQUEST_FILE, STATE_FILE, WINDOW_COMMAND, type WindowRequest, type WindowState } from './protocol.ts';

const START_TIMEOUT_MS = 25_000;
const ARRIVAL_TIMEOUT_MS = 8000;
const POLL_MS = 100;

/** A failure in the self-test's own words. Unlike a tool's error, it cannot quote anything of the user's screen. */
export class SelfTestFailure extends Error {}

export class TestSession {
  /** The window's id, as the tools take it. Empty until it is open. */
  window = '';
  readonly #pipeline: Pipeline;
  readonly #folder = mkdtempSync(join(tmpdir(), 'da-mcp-self-test-'));

  constructor(pipeline: Pipeline) {
    this.#pipeline = pipeline;
    for (const name of [REQUEST_FILE, STATE_FILE]) writeFileSync(join(this.#folder, name), '');
    process.once('exit', () => this.close());
  }

  call(tool: string, args: object = {}): Promise<ToolResult> {
    return this.#pipeline.call(tool, args);
  }

  /** Calls a tool that gives data of this shape. */
  async data<Shape>(tool: string, args: object = {}): Promise<Shape> {
    const result = await this.call(tool, args);
    return ('data' in result ? result.data : {}) as Shape;
  }

  async openWindow(): Promise<void> {
    const argv =
      process.platform === 'darwin'
        ? cocoaWindowCommand(this.#folder)
        : [...ownCommand(), WINDOW_COMMAND, this.#folder, String(process.pid)];
    const { exitCode, output } = await this.data<{ exitCode?: number; output?: string }>('da_launch', { argv });
    if (exitCode !== undefined) {
      const need = process.platform === 'linux' ? '; it needs GTK 3 (libgtk-3-0)' : '';
      throw new SelfTestFailure(`the test window ended with code ${exitCode}${need}`, { cause: output });
    }
    const wanted = { title: LABELS.title, match: 'exact', timeoutMs: START_TIMEOUT_MS };
    const { hwnd } = await this.data<{ hwnd: number }>('da_wait_for_window', wanted);
    this.window = String(hwnd);
    await this.call('da_window_focus', { hwnd });
  }

  state(): WindowState {
    const lines = readFileSync(join(this.#folder, STATE_FILE), 'utf8').split('\n').slice(0, -1);
    return Object.assign({}, ...lines.map((line) => JSON.parse(line)));
  }

  /** Waits until the probe gives something, and otherwise fails with these words. */
  async expect<T>(failure: string, probe: () => T | false | undefined | Promise<T | false | undefined>): Promise<T> {
    const wait = { timeoutMs: ARRIVAL_TIMEOUT_MS, intervalMs: POLL_MS, signal: new AbortController().signal };
    const found = await waitUntil(wait, async () => (await probe()) || undefined);
    if (found === undefined) throw new SelfTestFailure(failure);
    return found;
  }

  async request(request: WindowRequest): Promise<void> {
    writeFileSync(join(this.#folder, REQUEST_FILE), request);
    await this.expect(`the test window did not answer "${request}"`, () => this.state().done === request);
  }

  /** The window closes when it finds its folder gone. */
  close(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
