// Everyday steps through MCP, beside the programs that other servers start for them, and beside another server.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Agent } from '../../test/desktops/client.ts';
import { sleep } from '../../test/desktops/processes.ts';
import { openTerminal } from '../../test/desktops/terminal.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { race } from './timing.ts';

const RIVAL = { name: 'computer-use-mcp', version: '1.8.0' };
const TEXT = 'Pack my box with five dozen liquor jugs. '.repeat(25).slice(0, 1000);

function installRival(): string[] {
  const folder = resolve(`build/${RIVAL.name}-${RIVAL.version}`);
  const entry = join(folder, 'node_modules', RIVAL.name, 'dist/main.js');
  if (!existsSync(entry)) {
    console.log(`Installing ${RIVAL.name} ${RIVAL.version} into ${folder}.`);
    execFileSync('npm', ['install', '--prefix', folder, '--loglevel=error', `${RIVAL.name}@${RIVAL.version}`], {
      stdio: 'inherit',
    });
  }
  return [process.execPath, entry];
}

export async function benchSteps(screens: readonly string[]): Promise<void> {
  const rivalArgv = installRival();
  const desktop = await X11Desktop.start({ width: 1920, height: 1080 });
  const { env } = desktop;
  const terminal = await openTerminal(desktop);
  const [agent, rival] = [await Agent.start({ env }), await Agent.start({ argv: rivalArgv, env })];
  const computer = (action: string, args = {}): Promise<unknown> => rival.call('computer', { action, ...args });
  const delivered = (type: () => unknown) => async (): Promise<void> => {
    const expected = terminal.received().length + TEXT.length;
    await type();
    for (const end = Date.now() + 5000; terminal.received().length < expected; await sleep(1))
      if (Date.now() > end) throw new Error('The text did not arrive.');
  };
  const started: Agent[] = [];
  const listTools = (argv?: string[]) => async (): Promise<unknown> =>
    started[started.push(await Agent.start({ argv, env })) - 1].client.listTools();
  try {
    await race({
      step: 'Start to the tool list',
      runs: 9,
      prepare: () => started.pop()?.stop(),
      entrants: {
        'da-mcp': listTools(),
        [RIVAL.name]: listTools(rivalArgv),
        'bare Node': () => desktop.run(process.execPath, '-e', '0'),
      },
    });
    await race({
      step: 'Type 1,000 characters',
      runs: 3,
      entrants: {
        'da-mcp': delivered(() => agent.call('da_type', { text: TEXT })),
        [RIVAL.name]: delivered(() => computer('type', { text: TEXT })),
        xdotool: delivered(() => desktop.run('xdotool', 'type', '--delay', '0', TEXT)),
      },
    });
    await race({
      step: 'Click',
      runs: 31,
      entrants: {
        'da-mcp': (run) => agent.call('da_click', { x: 100 + run, y: 740 }),
        [RIVAL.name]: (run) => computer('left_click', { coordinate: [300 + run, 740] }),
        xdotool: (run) =>
          desktop.run('xdotool', 'mousemove', String(600 + run), '1040', 'mousedown', '1', 'mouseup', '1'),
      },
    });
    await race({
      step: 'List windows',
      runs: 31,
      entrants: { 'da-mcp': () => agent.call('da_window_list'), wmctrl: () => desktop.run('wmctrl', '-lpG') },
    });
    console.log(`${'Resident before the first capture'.padEnd(34)} ${agent.residentMegabytes().toFixed(0)} MB`);
    await race({
      step: 'Screenshot of 1920x1080',
      runs: 11,
      prepare: (run) => desktop.show(screens[run % screens.length]),
      entrants: {
        'da-mcp': () => agent.call('da_screenshot'),
        [RIVAL.name]: () => computer('get_screenshot'),
        scrot: () => desktop.run('scrot', '-o', join(desktop.home, 'shot.png')),
      },
    });
  } finally {
    await Promise.all([agent, rival, ...started].map((one) => one.stop()));
    await desktop.stop();
  }
}
