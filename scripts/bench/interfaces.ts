// Every tool, through every way in, on every engine.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../src/base/errors.ts';
import { refIn } from '../../test/desktops/outline.ts';
import { until } from '../../test/desktops/processes.ts';
import { RIGS, type Rig, type Way } from './rigs.ts';
import { median } from './timing.ts';
import { type Scene, toolCalls } from './tool-calls.ts';
import { type Caller, connect } from './ways.ts';

/** Each call is repeated for about this long. */
const TIME_MS = 250;
const MAX_RUNS = 31;

function makeFiles(home: string): string {
  const files = join(home, 'files');
  mkdirSync(join(files, 'many'), { recursive: true });
  writeFileSync(join(files, 'small.txt'), 'Twenty bytes of text');
  writeFileSync(join(files, 'large.txt'), 'A line of a long log file.\n'.repeat(185_000));
  for (let number = 0; number < 2000; number++) writeFileSync(join(files, 'many', `file-${number}`), '');
  return files;
}

async function sceneOf(caller: Caller, rig: Rig, files: string): Promise<Scene> {
  await Promise.all([until('the desktop', () => caller.call('da_list_displays'), 60_000), rig.admit?.()]);
  if (rig.url) await caller.call('da_launch', { argv: [rig.url] });
  const { bbox } = JSON.parse((await caller.call('da_wait_for_text', { text: 'Press here', timeoutMs: 60_000 })).text);
  const look = async (): Promise<string> => (await caller.call('da_snapshot')).text;
  const outline = await until('the tree', async () => /^.* input.*$/s.exec(await look())?.[0], 5000).catch(look);
  const refOf = (wanted: string): string => (outline.includes(wanted) ? refIn(outline, wanted) : '');
  return {
    pad: { x: bbox.x, y: Math.max(bbox.y - 190, 0), width: 150, height: 80 },
    button: refOf('"Press here"'),
    field: refOf(' input'),
    files,
    quickProgram: rig.url ? [rig.url] : rig.pathOf ? ['hostname'] : ['true'],
  };
}

async function timeCall(caller: Caller, tool: string, args: Record<string, unknown> | undefined): Promise<string> {
  try {
    const once = async (): Promise<number> => {
      // A field that keeps growing would slow its program, and text that replaces the same text cannot be confirmed.
      if (tool === 'da_type') for (const key of ['Ctrl+A', 'Backspace']) await caller.call('da_key', { key });
      return (await caller.call(tool, args)).ms;
    };
    await once();
    const times: number[] = [];
    for (const end = performance.now() + TIME_MS; times.length < MAX_RUNS && performance.now() < end; )
      times.push(await once());
    return median(times).toFixed(median(times) < 10 ? 1 : 0);
  } catch (error) {
    if (/UNSUPPORTED|does not outlive|no ref "|cannot run a script/.test(messageOf(error))) return '–';
    console.error(`${tool}: ${messageOf(error).slice(0, 300)}`);
    return 'failed';
  }
}

async function timeWay(start: () => Promise<Rig>, way: Way): Promise<Map<string, string>> {
  const rig = await start();
  const folder = makeFiles(rig.desktop.home);
  const files = rig.pathOf?.(folder) ?? folder;
  const caller = await connect(way, rig, { DA_MCP_FILE_ROOTS: files });
  try {
    const times = new Map<string, string>();
    for (const [label, tool, args] of toolCalls(await sceneOf(caller, rig, files))) {
      times.set(label, await timeCall(caller, tool, args));
      // What one call has left for the program to do must not count for the next.
      if (way !== 'call' && way !== 'run' && /^da_(type|draw|batch|click)/.test(tool))
        await caller.call('da_wait_for_idle', { quietMs: 100 });
    }
    return times;
  } finally {
    await caller.stop();
    await rig.desktop.stop();
  }
}

/** Prints a table in milliseconds for each engine, or for those named. */
export async function benchTools(names: readonly string[]): Promise<void> {
  const named = Object.entries(RIGS).filter(([name]) => names.includes(name));
  for (const [name, { ways, start }] of named.length > 0 ? named : Object.entries(RIGS)) {
    const columns: Map<string, string>[] = [];
    for (const way of ways) columns.push(await timeWay(start, way));
    console.log(`\n| ${name} | ${ways.join(' | ')} |`);
    for (const label of columns[0].keys())
      console.log(`| ${label} | ${columns.map((times) => times.get(label)).join(' | ')} |`);
  }
}
