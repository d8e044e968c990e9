// Prints the scores of both ways as Markdown tables.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Score } from './attempt.ts';
import { WAYS } from './ways.ts';

const MEASURES: Record<string, (score: Score) => number> = {
  Solved: (score) => Number(score.isSolved),
  'Said done, but not solved': (score) => Number(score.saidDone && !score.isSolved),
  Turns: (score) => score.turns,
  Calls: (score) => score.calls,
  'Result tokens': (score) => score.resultTokens,
  'Argument tokens': (score) => score.argumentTokens,
  'Seconds inside the server': (score) => score.serverMs / 1000,
};

const printRow = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
const rounded = (value: number): string => Math.round(value).toLocaleString('en');

export function report(results: string): void {
  const lines = readFileSync(join(results, 'scores.jsonl'), 'utf8').trim().split('\n');
  const all = lines.map((line) => JSON.parse(line) as Score);
  const scoreOf = (task: string, way: string): Score | undefined =>
    all.findLast((score) => score.task === task && score.way === way);
  // Only a task that was tried both ways can be compared.
  const pairs = [...new Set(all.map(({ task }) => task))]
    .map((task) => WAYS.flatMap((way) => scoreOf(task, way) ?? []))
    .filter((pair) => pair.length === WAYS.length);

  printRow(`${pairs.length} tasks`, 'Every tool', 'Screenshots alone', 'Ratio');
  for (const [name, measure] of Object.entries(MEASURES)) {
    const [own, usual] = WAYS.map((_, way) => pairs.reduce((sum, pair) => sum + measure(pair[way]), 0));
    printRow(name, rounded(own), rounded(usual), usual ? (own / usual).toFixed(2) : '');
  }
  console.log();
  printRow('Task', 'Kind', 'Solved', 'Turns', 'Result tokens', 'Seconds');
  for (const pair of pairs) {
    const both = (name: string): string => pair.map((score) => rounded(MEASURES[name](score))).join(' / ');
    printRow(
      pair[0].task,
      pair[0].kind,
      ...['Solved', 'Turns', 'Result tokens', 'Seconds inside the server'].map(both),
    );
  }
}
