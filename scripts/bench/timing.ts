import { sleep } from '../../test/desktops/processes.ts';

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export interface Race {
  readonly step: string;
  readonly runs: number;
  readonly prepare?: (run: number) => unknown;
  /** By name; da-mcp first. */
  readonly entrants: Readonly<Record<string, (run: number) => unknown>>;
}

/** Times the entrants in turn, so that all meet the same state of the machine, and prints their medians. */
export async function race({ step, runs, prepare, entrants }: Race): Promise<void> {
  const times = new Map(Object.keys(entrants).map((name): [string, number[]] => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const [name, work] of Object.entries(entrants)) {
      await prepare?.(run);
      await sleep(20);
      times.get(name)?.push(await timed(() => work(run)));
    }
  }
  console.log(
    `${step.padEnd(34)} ${[...times].map(([name, values]) => `${name} ${median(values).toFixed(1)} ms`).join(', ')}`,
  );
}
