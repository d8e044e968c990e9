// Runs many private desktops at once, checks that none gets another's input, and compares them with a plain VNC stack.
// Usage: node scripts/bench/many-desktops.ts [COUNT]
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHROMIUM_FLAGS, chromiumPath } from '../../test/desktops/chromium.ts';
import { Agent, BINARY } from '../../test/desktops/client.ts';
import { PrivateDesktop } from '../../test/desktops/private-desktop.ts';
import { childrenOf, firstLine, sleep, until } from '../../test/desktops/processes.ts';
import { median, timed } from './timing.ts';

const COUNT = Number(process.argv[2] ?? 16);
const SIZE = '1366x768';
const PATIENCE_MS = 100_000;
const IDLE_MS = 3000;
const TICKS_PER_SECOND = 100;

const user = new PrivateDesktop();
const treeOf = (pid: number): number[] => [pid, ...childrenOf(pid).flatMap(treeOf)];

function sumOver(pids: readonly number[], file: string, numberIn: (text: string) => number): number {
  const paths = pids.map((pid) => `/proc/${pid}/${file}`).filter((path) => existsSync(path));
  return paths.reduce((sum, path) => sum + numberIn(readFileSync(path, 'utf8')), 0);
}

/** Proportional set size, which divides shared pages among the processes that share them. */
const megabytesOf = (pids: readonly number[]): number =>
  sumOver(pids, 'smaps_rollup', (text) => Number(/^Pss:\s*(\d+)/m.exec(text)?.[1] ?? 0) / 1024);

function cpuSecondsOf(pids: readonly number[]): number {
  return sumOver(pids, 'stat', (text) => {
    const [userTicks, systemTicks] = text.split(') ')[1].split(' ').slice(11);
    return (Number(userTicks) + Number(systemTicks)) / TICKS_PER_SECOND;
  });
}

/** Starts one desktop after another, and prints what each costs once all of them run. */
async function measure(name: string, start: () => Promise<number[]>): Promise<void> {
  const roots: number[] = [];
  const times: number[] = [];
  for (let count = 0; count < COUNT; count++) times.push(await timed(async () => roots.push(...(await start()))));
  await sleep(IDLE_MS);
  const pids = roots.flatMap(treeOf);
  const cpuBefore = cpuSecondsOf(pids);
  await sleep(IDLE_MS);
  const idleShare = (cpuSecondsOf(pids) - cpuBefore) / (IDLE_MS / 1000) / COUNT;
  const memory = megabytesOf(pids) / COUNT;
  console.log(
    `${name.padEnd(26)} start ${median(times).toFixed(0)} ms, ${memory.toFixed(0)} MB, idle ${(100 * idleShare).toFixed(2)}% of a core`,
  );
}

const agents: Agent[] = [];

async function startServer(): Promise<number[]> {
  const agent = await Agent.start({ argv: [BINARY, '--headless', SIZE], env: user.env });
  agents.push(agent);
  await agent.call('da_list_displays');
  return [agent.pid];
}

async function startPlainStack(): Promise<number[]> {
  const xvfb = user.open(['Xvfb', '-displayfd', '3', '-nolisten', 'tcp', '-screen', '0', `${SIZE}x24`, '-noreset'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const env = { DISPLAY: `:${await firstLine(xvfb.stdio[3])}` };
  const socket = join(user.home, `vnc${env.DISPLAY}`);
  const manager = user.open(['openbox', '--startup', `touch ${socket}.managed`], { env });
  const vnc = user.open(['X0tigervnc', '-SecurityTypes=None', '-rfbport=-1', `-rfbunixpath=${socket}`], { env });
  await until('the plain stack', () => existsSync(socket) && existsSync(`${socket}.managed`), PATIENCE_MS);
  return [xvfb, manager, vnc].map(({ pid }) => Number(pid));
}

/** All desktops work at once, each with a window of the same title and a file of the same name in its home. */
async function checkIsolation(): Promise<void> {
  const lineOf = (index: number): string => `desktop ${index} ${'é'.repeat(index)}\n`;
  const look = (agent: Agent): Promise<unknown> =>
    agent
      .call('da_launch', { argv: ['sh', '-c', 'cat ~/typed'], timeoutMs: PATIENCE_MS })
      .then(({ data }) => data.output);
  await Promise.all(
    agents.map(async (agent, index) => {
      await agent.call('da_launch', { argv: ['xterm', '-u8', '-T', 'Notes', '-e', 'sh', '-c', 'cat > ~/typed'] });
      await agent.call('da_wait_for_window', { title: 'Notes', timeoutMs: PATIENCE_MS });
      await agent.call('da_clipboard', { text: lineOf(index) });
      await agent.call('da_type', { text: lineOf(index), window: 'Notes' });
      await until('the typed line', async () => /^desktop/.test(String(await look(agent))), PATIENCE_MS);
    }),
  );
  for (const [index, agent] of agents.entries()) {
    assert.equal(String(await look(agent)).trim(), lineOf(index).trim());
    assert.equal((await agent.call('da_clipboard')).data.text, lineOf(index));
    assert.equal((await agent.call<{ windows: unknown[] }>('da_window_list')).data.windows.length, 1);
  }
  assert.equal(new Set(user.run(BINARY, 'watch').trim().split('\n')).size, COUNT);
  console.log(`No cross-talk: each of ${COUNT} desktops has only its own keys, clipboard, window, home and live view.`);
}

/** A desktop alone shares no pages with others, which is the case to size a pod for. */
async function measureWork(agent: Agent): Promise<void> {
  const report = (name: string): void => {
    const pids = treeOf(agent.pid);
    console.log(
      `${name.padEnd(26)} ${megabytesOf(pids).toFixed(0)} MB, ${cpuSecondsOf(pids).toFixed(1)} s of CPU so far`,
    );
  };
  report('One desktop alone');
  const page = join(import.meta.dirname, '../../test/tasks/form.html');
  await agent.call('da_launch', { argv: [chromiumPath(), ...CHROMIUM_FLAGS, page], detached: false });
  await until(
    'the browser',
    async () => (await agent.call<{ windows: unknown[] }>('da_window_list')).data.windows.length > 1,
    PATIENCE_MS,
  );
  await agent.outlineWith('Email');
  report('  with a browser, read');
}

try {
  console.log(`Each of ${COUNT} desktops of ${SIZE}:`);
  await measure('da-mcp --headless', startServer);
  await checkIsolation();
  await Promise.all(agents.splice(1).map((agent) => agent.stop()));
  await measureWork(agents[0]);
  await agents[0].stop();
  await measure('Xvfb, Openbox, X0tigervnc', startPlainStack);
} finally {
  await Promise.all(agents.map((agent) => agent.stop()));
  await user.stop();
}
