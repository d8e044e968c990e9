// Hands tasks to a model that has a shell and can look at pictures. It reaches this server through a small command.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../../src/base/errors.ts';
import { Attempt } from './attempt.ts';
import type { Task } from './stage.ts';
import { briefFor, type Call, type Way } from './ways.ts';

/** Players that share a results folder take turns, so that none is timed while another works. */
const COMMAND = `#!/bin/sh
here=$(dirname "$0")
verb=$1
shift
if [ "$verb" = turn ]; then body=$(cat); else body="$*"; fi
printf %s "$body" | flock "$here/../lock" curl -sS --unix-socket "$here/socket" --data-binary @- "http://localhost/$verb"
`;

/** Serves until the last task has ended. Each score is added to `scores.jsonl` in the results folder. */
export function serve(results: string, player: string, way: Way, tasks: [name: string, task: Task][]): void {
  const folder = join(results, player);
  const command = join(folder, 'play');
  const waiting = [...tasks];
  let attempt: Attempt | undefined;

  async function next(): Promise<string> {
    if (attempt) return 'A task is under way. End it with done or give-up.';
    const [name, task] = waiting.shift() ?? [];
    if (!name || !task) {
      server.close();
      return 'That was the last task.';
    }
    const number = tasks.length - waiting.length;
    attempt = new Attempt(name, task, way, join(folder, String(number)));
    try {
      return `Task ${number} of ${tasks.length}: ${await attempt.start()}`;
    } catch (error) {
      // A task whose program does not open gets no score, and so is left out of the report.
      console.error(`${name} did not start: ${messageOf(error)}`);
      await attempt.finish(false, '');
      attempt = undefined;
      return next();
    }
  }

  async function finish(saidDone: boolean, answer: string): Promise<string> {
    if (attempt)
      appendFileSync(join(results, 'scores.jsonl'), `${JSON.stringify(await attempt.finish(saidDone, answer))}\n`);
    attempt = undefined;
    return next();
  }

  const verbs: Partial<Record<string, (body: string) => Promise<string> | undefined>> = {
    '/brief': () => briefFor(way, command),
    '/next': next,
    '/turn': (body) => attempt?.turn([JSON.parse(body) as Call | Call[]].flat()),
    '/done': (answer) => finish(true, answer),
    '/give-up': () => finish(false, ''),
  };
  const server = createServer(async (request, response) => {
    try {
      response.end(
        `${(await verbs[request.url ?? '']?.(await text(request))) ?? 'Start with brief, and then next.'}\n`,
      );
    } catch (error) {
      response.end(`${messageOf(error)}\n`);
    }
  });
  mkdirSync(folder, { recursive: true });
  rmSync(join(folder, 'socket'), { force: true });
  writeFileSync(command, COMMAND, { mode: 0o755 });
  server.listen(join(folder, 'socket'), () => console.log(`Tell the model to run "${command} brief" and follow it.`));
}
