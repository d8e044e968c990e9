// Times rows a second, a call in a session, and a script's step through each interface.
// `node scripts/bench/scripts.ts [ROWS]` runs it alone, after a build.
import assert from 'node:assert/strict';
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Agent, BINARY } from '../../test/desktops/client.ts';
import { startHttpServer } from '../../test/desktops/http-server.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { examplesIn, openVendorForm } from '../../test/scripting/helpers.ts';
import { median, race, timed } from './timing.ts';

const STEPS = 500;
const RUNS = 5;
/** The script times itself, so that the start of a command is left out. */
const STEPS_SCRIPT = `const began = Date.now();
for (let step = 0; step < ${STEPS}; step++) await desktop.call('da_move_mouse', { x: step % 100, y: 5 });
return (Date.now() - began) / ${STEPS};`;

async function execute({ env, home }: X11Desktop, [program, ...args]: readonly string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { env, cwd: home })).stdout;
}

async function withDesktop(work: (desktop: X11Desktop) => Promise<void>): Promise<void> {
  const desktop = await X11Desktop.start();
  try {
    await desktop.startBus();
    await work(desktop);
  } finally {
    await desktop.stop();
  }
}

async function benchRows(count: number): Promise<void> {
  const rows = Array.from({ length: count }, (_, at) => [`00${at}`, `Company ${at}`, `sales${at}@example.org`]);
  const python = ['/usr/bin/python3', join(import.meta.dirname, 'enter-rows.py')];
  const ours = [BINARY, 'run', 'enter.js', '--rows', 'rows.csv'];
  const entrants = [
    ['GTK form, da-mcp run', 'gtk', ours],
    ['GTK form, pyatspi', 'gtk', [...python, 'pyatspi', 'rows.csv', 'saved-gtk']],
    ['GTK form, xdotool', 'gtk', [...python, 'xdotool', 'rows.csv', 'saved-gtk']],
    ['Tk form by OCR, da-mcp run', 'tk', ours],
  ] as const;
  for (const [name, toolkit, argv] of entrants) {
    await withDesktop(async (desktop) => {
      writeFileSync(join(desktop.home, 'enter.js'), examplesIn('repeating-a-task.md', 'js')[0]);
      writeFileSync(join(desktop.home, 'rows.csv'), ['id,company,email', ...rows].join('\n'));
      writeFileSync(join(desktop.home, `saved-${toolkit}`), '');
      const saved = await openVendorForm(desktop, toolkit);
      const ms = await timed(() => execute(desktop, argv));
      assert.deepEqual(saved(), rows);
      console.log(`${name.padEnd(34)} ${((1000 * count) / ms).toFixed(1)} rows a second, its start included`);
    });
  }
}

async function benchSession(desktop: X11Desktop): Promise<void> {
  const call = [BINARY, 'call', '--session', 'bench', 'da_get_mouse_position'];
  await execute(desktop, call);
  try {
    const entrants = {
      'in a session': () => execute(desktop, call),
      '--version': () => execute(desktop, [BINARY, '--version']),
      'without a session': () => execute(desktop, [BINARY, 'call', 'da_get_mouse_position']),
    };
    await race({ step: 'A call from the shell', runs: 31, entrants });
  } finally {
    await execute(desktop, [BINARY, 'session', 'close', 'bench']);
  }
}

async function benchSteps(desktop: X11Desktop): Promise<void> {
  const { origin, token } = await startHttpServer(desktop);
  const [stdio, http] = await Promise.all([Agent.start({ env: desktop.env }), Agent.overHttp(`${origin}/${token}`)]);
  const through = async (agent: Agent): Promise<number> =>
    Number(/Returned: (.*)/.exec((await agent.call('da_script', { code: STEPS_SCRIPT })).text)?.[1] ?? Number.NaN);
  writeFileSync(join(desktop.home, 'steps.js'), STEPS_SCRIPT);
  const inLibrary = async (way: string): Promise<number> => {
    const host = fork(join(import.meta.dirname, 'script-host.ts'), [way, String(STEPS)], { env: desktop.env });
    const [[ms]] = await Promise.all([once(host, 'message'), once(host, 'exit')]);
    return ms;
  };
  const ways = {
    'the tool alone, in process': () => inLibrary('tool'),
    'da_script over stdio': () => through(stdio),
    'da_script over HTTP': () => through(http),
    'da-mcp run': async () => Number(await execute(desktop, [BINARY, 'run', 'steps.js'])),
    "the library's desktop": () => inLibrary('desktop'),
  };
  try {
    for (const [name, run] of Object.entries(ways)) {
      const times: number[] = [];
      while (times.length < RUNS) times.push(await run());
      console.log(`${`A step: ${name}`.padEnd(34)} ${median(times).toFixed(2)} ms`);
    }
    const empty = (agent: Agent) => () => agent.call('da_script', { code: '' });
    await race({ step: 'An empty da_script', runs: 21, entrants: { stdio: empty(stdio), HTTP: empty(http) } });
  } finally {
    await Promise.all([stdio.stop(), http.stop()]);
  }
}

export async function benchScripts(rowCount = 200): Promise<void> {
  await withDesktop(benchSession);
  await withDesktop(benchSteps);
  await benchRows(rowCount);
}

if (import.meta.main) await benchScripts(Number(process.argv[2]) || undefined);
