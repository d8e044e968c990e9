// The same steps through the other ways in: HTTP, the command line, and the Windows exe.
import { Agent, BINARY } from '../../test/desktops/client.ts';
import { startHttpServer } from '../../test/desktops/http-server.ts';
import { IS_WINE, WindowsDesktop } from '../../test/desktops/windows.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { race } from './timing.ts';

const STEPS = [
  { step: 'Click', name: 'da_click', args: { x: 900, y: 700 }, runs: 301 },
  { step: 'List windows', name: 'da_window_list', args: {}, runs: 31 },
  { step: 'Screenshot of 1920x1080', name: 'da_screenshot', args: {}, runs: 11 },
];

export async function benchHttp(): Promise<void> {
  const desktop = await X11Desktop.start({ width: 1920, height: 1080 });
  const { origin, token } = await startHttpServer(desktop);
  const current = { versionNegotiation: { mode: 'auto' } } as const;
  const agents = {
    stdio: await Agent.start({ env: desktop.env }),
    'HTTP (2025)': await Agent.overHttp(`${origin}/${token}`),
    'HTTP (2026)': await Agent.overHttp(`${origin}/${token}`, {}, current),
  };
  for (const { step, name, args, runs } of STEPS) {
    await race({
      step,
      runs,
      entrants: Object.fromEntries(Object.entries(agents).map(([way, agent]) => [way, () => agent.call(name, args)])),
    });
    const words = Object.entries(args).map((pair) => `--${pair.join('=')}`);
    await race({
      step,
      runs: 9,
      entrants: { 'da-mcp call': () => desktop.run('env', `TMPDIR=${desktop.home}`, BINARY, 'call', name, ...words) },
    });
  }
  await Promise.all(Object.values(agents).map((agent) => agent.stop()));
  await desktop.stop();
}

export async function benchWindows(): Promise<void> {
  const desktop = await WindowsDesktop.start(1920, 1080);
  const agent = await desktop.startAgent();
  try {
    await agent.call('da_launch', { argv: ['notepad'], detached: false });
    await agent.call('da_wait_for_window', { title: 'Notepad' });
    for (const { step, name, args, runs } of STEPS)
      await race({
        step,
        runs,
        entrants: { [IS_WINE ? 'the exe under Wine' : 'the exe']: () => agent.call(name, args) },
      });
  } finally {
    await agent.stop();
    await desktop.stop();
  }
}
