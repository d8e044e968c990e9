// Times a step in the built library for the benchmark: as a plain call, or through the script API.
import { resolve } from 'node:path';
import { timed } from './timing.ts';

const { createServer }: typeof import('../../src/index.ts') = await import(resolve('dist/package/library.js'));
const [way, count] = process.argv.slice(2);
const server = createServer();

async function moveOften(): Promise<void> {
  for (let step = 0; step < Number(count); step++) {
    const point = { x: step % 100, y: 5 };
    await (way === 'tool' ? server.call('da_move_mouse', point) : server.desktop.call('da_move_mouse', point));
  }
}

await server.call('da_list_displays');
const ms = (await timed(moveOften)) / Number(count);
await server.close();
process.send?.(ms, () => process.exit());
