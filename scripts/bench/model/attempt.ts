// One try at one task, on a private desktop of its own, with what it costs.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { messageOf } from '../../../src/base/errors.ts';
import { Agent } from '../../../test/desktops/client.ts';
import { until } from '../../../test/desktops/processes.ts';
import { Stage, type Task } from './stage.ts';
import { type Call, isOffered, type Way } from './ways.ts';

export interface Cost {
  turns: number;
  calls: number;
  resultTokens: number;
  argumentTokens: number;
  serverMs: number;
}

export interface Score extends Cost {
  readonly task: string;
  readonly kind: Task['kind'];
  readonly way: Way;
  readonly saidDone: boolean;
  readonly isSolved: boolean;
  readonly fault?: string;
}

/** Anthropic's rule for pictures. */
const PIXELS_PER_TOKEN = 750;
/** A program may write its file a moment after it shows the change. */
const SAVING_MS = 3000;

/** An estimate on the high side: a token for each mark, each three digits and each five letters. */
const tokensIn = (text: string): number => text.match(/\p{L}{1,5}|\d{1,3}|[^ ]/gu)?.length ?? 0;

export class Attempt {
  readonly #name: string;
  readonly #task: Task;
  readonly #way: Way;
  readonly #folder: string;
  readonly #stage: Stage;
  readonly #cost: Cost = { turns: 0, calls: 0, resultTokens: 0, argumentTokens: 0, serverMs: 0 };
  #agent?: Agent;

  /** The folder gets the desktop's home, the pictures and a transcript. */
  constructor(name: string, task: Task, way: Way, folder: string) {
    rmSync(folder, { recursive: true, force: true });
    this.#name = name;
    this.#task = task;
    this.#way = way;
    this.#folder = folder;
    this.#stage = new Stage(join(folder, 'home'));
  }

  /** Opens the task's program, and gives the goal. */
  async start(): Promise<string> {
    const { argv, title, env } = await this.#task.setUp(this.#stage);
    const settings = { DA_MCP_HEADLESS: 'on', DA_MCP_HEADLESS_HOME: this.#stage.home };
    this.#agent = await Agent.start({ env: { HOME: this.#folder, LANG: 'C.UTF-8', ...settings } });
    await this.#agent.call('da_launch', { argv, env, detached: false });
    await this.#agent.call('da_wait_for_window', { title, timeoutMs: 100_000 });
    await this.#agent.try('da_wait_for_idle', { quietMs: 1500 });
    await this.#agent.try('da_window_focus', { title });
    return this.#logged(this.#task.goal.replaceAll('~/', `${this.#stage.home}/`));
  }

  async turn(calls: readonly Call[]): Promise<string> {
    this.#cost.turns++;
    this.#logged(`\n## Turn ${this.#cost.turns}`);
    const results: string[] = [];
    for (const call of calls) results.push(`[${call.tool}] ${await this.#call(call)}`);
    return results.join('\n');
  }

  async #call(call: Call): Promise<string> {
    if (!this.#agent || !isOffered(this.#way, call)) return 'That tool or argument is not offered.';
    const started = performance.now();
    const { text, image } = await this.#agent.try(call.tool, call.args);
    const ms = Math.round(performance.now() - started);
    const { width = 0, height = 0, format = '' } = image ? await sharp(image.bytes).metadata() : {};
    const tokens = tokensIn(text) + Math.ceil((width * height) / PIXELS_PER_TOKEN);
    this.#cost.calls++;
    this.#cost.serverMs += ms;
    this.#cost.resultTokens += tokens;
    this.#cost.argumentTokens += tokensIn(JSON.stringify(call));
    const picture = join(this.#folder, `${this.#cost.calls}.${format}`);
    if (image) writeFileSync(picture, image.bytes);
    this.#logged(`> ${JSON.stringify(call)} (${ms} ms, ${tokens} tokens)`);
    return this.#logged(image ? `${text}\nPicture: ${picture}` : text);
  }

  async finish(saidDone: boolean, answer: string): Promise<Score> {
    const check = async (): Promise<true> => {
      await this.#task.check(this.#stage, answer);
      return true;
    };
    const fault = await until('the task', check, SAVING_MS).then(
      () => undefined,
      (error: Error) => messageOf(error.cause).slice(0, 500),
    );
    await this.#agent?.stop();
    await this.#stage.stop();
    this.#logged(`\n## ${saidDone ? 'Done' : 'Given up'} ${answer}\n${fault ?? 'Solved.'}`);
    const { kind } = this.#task;
    return { task: this.#name, kind, way: this.#way, saidDone, isSolved: !fault, fault, ...this.#cost };
  }

  #logged(text: string): string {
    appendFileSync(join(this.#folder, 'transcript.md'), `${text}\n`);
    return text;
  }
}
