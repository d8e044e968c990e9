// The fixture of a desktop test: a private desktop with a temporary home, and a trace that is kept if the test fails.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { within } from '../base/async.ts';
import { DaError } from '../base/errors.ts';
import type { Size } from '../base/geometry.ts';
import { NAME } from '../base/product.ts';
import type { Launched } from '../desktop/engine.ts';
import { Connection, type Timeout } from '../scripting/api/connection.ts';
import type { LaunchOptions } from '../scripting/api/desktop.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { isMiss, TIMELINE_FILE } from '../server/trace/format.ts';
import { TOOLS } from '../tools/list.ts';
import type { Tool } from '../tools/tool.ts';
import { Desktop, stepsOf } from './desktop.ts';
import { type Exit, ProgramExits } from './program-exits.ts';
import { assembleFor, type ServerOptions } from './server.ts';
import { checkOptions } from './settings.ts';

const DEFAULT_TRACES_FOLDER = 'test-results';
const MAX_FOLDER_NAME_LENGTH = 60;

interface VitestContext {
  readonly task: { readonly name: string; readonly result?: { readonly state: string } };
  onTestFinished(handler: () => Promise<void>): void;
}

interface NodeTestContext {
  readonly name: string;
  readonly passed?: boolean;
  after(handler: () => Promise<void>): void;
}

export interface TestDesktopOptions extends Pick<ServerOptions, 'engine' | 'settings'> {
  /** The context that vitest or `node:test` gives a test. The desktop then ends with it, and learns whether it failed. */
  readonly test?: VitestContext | NodeTestContext;
  /** 1366 by 768 by default. */
  readonly size?: Size;
  readonly trace?: 'on-failure' | 'on' | 'off';
  /** `test-results` by default. */
  readonly tracesFolder?: string;
}

export interface App extends Launched {
  /** Waits for the program to end. Fails with `TIMEOUT`. */
  waitForExit(options?: Timeout): Promise<Exit>;
}

/** Puts a failure that no tool has reported into the trace, with a picture. */
const failureTool: Tool = {
  name: 'failure',
  description: 'Fails.',
  effect: 'reads',
  schema: z.strictObject({ reason: z.string() }),
  run: ({ reason }) => Promise.reject(new DaError('SCRIPT_FAILED', String(reason), '')),
};

/** The server and the folders behind a test's desktop. */
class Fixture {
  readonly home = mkdtempSync(join(tmpdir(), `${NAME}-home-`));
  readonly connection: Connection;
  readonly exits = new ProgramExits((reason) => void this.#trace(reason));
  readonly #pipeline: Pipeline;
  readonly #options: TestDesktopOptions;
  readonly #traceFolder: string | undefined;
  #hasFailed = false;

  constructor(options: TestDesktopOptions) {
    const { engine, size, test, trace, tracesFolder = DEFAULT_TRACES_FOLDER } = options;
    this.#options = options;
    const name = (test && 'task' in test ? test.task.name : test?.name) ?? 'desktop';
    const safeName = name.replace(/[^\p{L}\d]+/gu, '-').slice(0, MAX_FOLDER_NAME_LENGTH);
    if (trace !== 'off') mkdirSync(tracesFolder, { recursive: true });
    this.#traceFolder = trace === 'off' ? undefined : mkdtempSync(resolve(tracesFolder, `${safeName}-`));
    // The system's own screen is used only where the test says `headless: false`.
    const headless = options.settings?.headless ?? ((engine ?? 'system') === 'system' && (size ?? true));
    const defaults = { log: 'warn' as const, headlessHome: this.home, trace: this.#traceFolder };
    const settings = { ...defaults, ...options.settings, headless };
    try {
      this.#pipeline = assembleFor({ engine, settings, tools: [...TOOLS, failureTool] }, [this.exits]).pipeline;
    } catch (error) {
      this.#removeFolders(false);
      throw error;
    }
    const step = stepsOf(this.#pipeline);
    this.connection = new Connection(
      async (tool, args) => {
        try {
          return await step(tool, args);
        } catch (error) {
          if (!(error instanceof DaError)) throw error;
          const effect = tool === 'da_wait_for_window' || args?.action === 'read' ? 'reads' : 'acts';
          throw isMiss({ error, effect, arguments: args }) ? error : this.#explained(error);
        }
      },
      async (error) => {
        await this.#trace(error.reason);
        return this.#explained(error);
      },
    );
  }

  async close(): Promise<void> {
    this.exits.stop();
    await this.#pipeline.close();
    if (!this.#options.test) this.#removeFolders(this.#hasFailed);
  }

  async finish(hasTestFailed: boolean): Promise<void> {
    await this.close();
    this.#removeFolders(hasTestFailed);
  }

  async #trace(reason: string): Promise<void> {
    await this.#pipeline.call(failureTool.name, { reason }).catch(() => undefined);
  }

  #explained({ code, reason, nextStep, hasActed }: DaError): DaError {
    this.#hasFailed = true;
    const lines = [nextStep, ...this.#pipeline.services.secrets.mask(this.exits.crashes)];
    return new DaError(code, reason, lines.join('\n'), { hasActed });
  }

  #removeFolders(hasFailed: boolean): void {
    // A program that is ending may still be saving its settings.
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
    const folder = this.#traceFolder;
    if (!folder) return;
    if (!hasFailed && this.#options.trace !== 'on') rmSync(folder, { recursive: true, force: true });
    else for (const trace of readdirSync(folder)) console.error(`The trace is ${join(folder, trace, TIMELINE_FILE)}`);
  }
}

export class TestDesktop extends Desktop implements AsyncDisposable {
  /** The programs' home folder. It starts empty, and is removed at the end. */
  readonly home: string;
  readonly #fixture: Fixture;
  #closing: Promise<void> | undefined;

  constructor(fixture: Fixture) {
    super(fixture.connection);
    this.#fixture = fixture;
    this.home = fixture.home;
  }

  /**
   * Starts a program in the test's folder, to end with the desktop. If it fails, later errors give its exit code and
   * output.
   */
  override async launch(argv: readonly string[], options?: LaunchOptions): Promise<App> {
    const { connection, exits } = this.#fixture;
    const launched = await super.launch(argv, { cwd: process.cwd(), detached: false, ...options });
    const waitForExit = async ({ timeoutMs = connection.timeoutMs }: Timeout = {}): Promise<Exit> =>
      (await within(timeoutMs, exits.of(launched.pid))) ??
      connection.timedOut(timeoutMs, `${argv[0]} still runs`, 'It may be asking something.');
    return { ...launched, waitForExit };
  }

  close(): Promise<void> {
    this.#closing ??= this.#fixture.close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** Starts a private desktop for one test. Any number of them can run at once. */
export async function startDesktop(options: TestDesktopOptions = {}): Promise<TestDesktop> {
  checkOptions(options, ['test', 'size', 'trace', 'tracesFolder', 'engine', 'settings']);
  const fixture = new Fixture(options);
  const { test } = options;
  if (test && 'task' in test) test.onTestFinished(() => fixture.finish(test.task.result?.state === 'fail'));
  else test?.after(() => fixture.finish(test.passed !== true));
  const desktop = new TestDesktop(fixture);
  // A missing Xvfb is reported here, and not as the failure of the test's first step.
  await desktop.call('da_list_displays').catch(async (error: unknown) => {
    await desktop.close();
    throw error;
  });
  return desktop;
}
