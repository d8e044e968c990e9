// Steps on sway through MCP, beside the programs that other servers start for them.
import { join } from 'node:path';
import { Agent } from '../../test/desktops/client.ts';
import { sleep } from '../../test/desktops/processes.ts';
import { SwayDesktop } from '../../test/desktops/wayland.ts';
import { race } from './timing.ts';

/** For the wallpaper to be drawn, and its program to fall quiet. */
const WALLPAPER_MS = 500;

export async function benchWayland(screens: readonly string[]): Promise<void> {
  const desktop = await SwayDesktop.start({ outputs: ['mode 1920x1080'] });
  const agent = await Agent.start({ env: desktop.env });
  let wallpaper: ReturnType<typeof desktop.open> | undefined;
  try {
    await race({
      step: 'sway: screenshot of 1920x1080',
      runs: 11,
      async prepare(run) {
        wallpaper?.kill();
        wallpaper = desktop.open(['swaybg', '--mode', 'tile', '--image', screens[run % screens.length]]);
        await sleep(WALLPAPER_MS);
      },
      entrants: {
        'da-mcp': () => agent.call('da_screenshot'),
        grim: () => desktop.run('grim', join(desktop.home, 'shot.png')),
      },
    });
    await race({
      step: 'sway: click',
      runs: 31,
      entrants: {
        'da-mcp': (run) => agent.call('da_click', { x: 100 + run, y: 700 }),
        swaymsg: (run) =>
          desktop.command(
            `seat - cursor set ${600 + run} 900; seat - cursor press button1; seat - cursor release button1`,
          ),
      },
    });
  } finally {
    await agent.stop();
    await desktop.stop();
  }
}
