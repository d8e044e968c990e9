// At ten times the usual size, time and memory grow no faster than the input.
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { median, timed } from '../../scripts/bench/timing.ts';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';
import { openControls } from '../desktops/controls.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { peakMegabytes, until } from '../desktops/processes.ts';
import { openTerminal } from '../desktops/terminal.ts';

/** For the noise of a shared machine. */
const SLACK = 1.5;

const warm = async (work) => {
  const times = [];
  for (let run = 0; run < 7; run++) times.push(await timed(work));
  return median(times);
};

/** Each gives its times by name. */
const CASES = {
  'a desktop of 2560x1440, then 8K': {
    sizes: [1, 9],
    screen: (size) => ({ width: 2560 * Math.sqrt(size), height: 1440 * Math.sqrt(size) }),
    async run(desktop, agent) {
      desktop.show(resolve('test/screens/web-1.png'));
      return {
        screenshot: await warm(() => agent.call('da_screenshot')),
        'first read': await timed(() => agent.call('da_ocr')),
        snapshot: await warm(() => agent.call('da_snapshot')),
      };
    },
  },
  '20 windows, then 200': {
    sizes: [20, 200],
    async run(desktop, agent, count) {
      const script = `import gi\ngi.require_version("Gtk", "3.0")\nfrom gi.repository import Gtk\nfor n in range(${count}): Gtk.Window(title=f"Window {n}", child=Gtk.Button(label=f"Button {n}")).show_all()\nGtk.main()`;
      desktop.open(['/usr/bin/python3', '-c', script]);
      await until(
        'the windows',
        async () => (await agent.call('da_window_list')).data.windows.length === count,
        120_000,
      );
      await agent.call('da_wait_for_idle', { timeoutMs: 60_000 });
      await agent.outlineWith('button "Button');
      return {
        list: await warm(() => agent.call('da_window_list')),
        snapshot: await warm(() => agent.call('da_snapshot')),
      };
    },
  },
  'a page of 2,000 nodes, then 20,000': {
    sizes: [2000, 20_000],
    async run(desktop, agent, count) {
      const page = join(desktop.home, 'page.html');
      writeFileSync(
        page,
        Array.from({ length: count / 4 }, (_, row) => `<p>Row ${row} <a href="#${row}">Open ${row}</a></p>`).join(''),
      );
      desktop.open([
        chromiumPath(),
        ...CHROMIUM_FLAGS,
        `--user-data-dir=${desktop.home}/chromium`,
        `--app=file://${page}`,
      ]);
      await agent.outlineWith('link "Open 9"');
      await agent.call('da_key', { key: 'End' });
      await agent.outlineWith(`link "Open ${count / 4 - 3}"`);
      return { snapshot: await warm(() => agent.call('da_snapshot')) };
    },
  },
  'a list of 2,000 rows, then 20,000': {
    sizes: [2000, 20_000],
    async run(desktop, agent, count) {
      await openControls(desktop, count);
      await agent.outlineWith('cell "Invoice 2"');
      return { snapshot: await warm(() => agent.call('da_snapshot')) };
    },
  },
  '6,554 characters, then 65,536': {
    sizes: [6554, 65_536],
    async run(desktop, agent, count) {
      const terminal = await openTerminal(desktop);
      const text = 'The quick brown fox, 1234.\n'.repeat(3000).slice(0, count);
      const typing = await timed(async () => {
        await agent.call('da_type', { text });
        await until('the text', () => terminal.received() === text);
      });
      return { typing };
    },
  },
};

test.for(Object.entries(CASES))('%s', { timeout: 600_000 }, async ([name, { sizes, screen, run }]) => {
  const figures = [];
  for (const size of sizes) {
    const desktop = await startDesktop(screen?.(size));
    await desktop.startBus();
    const agent = await startAgent({ env: desktop.env });
    figures.push({ ...(await run(desktop, agent, size)), megabytes: peakMegabytes(agent.pid) });
    await agent.stop();
    await desktop.stop();
  }
  const [small, large] = figures;
  console.log(
    `${name}: ${Object.keys(small)
      .map((measure) => `${measure} ${small[measure].toFixed(0)} → ${large[measure].toFixed(0)}`)
      .join(', ')}`,
  );
  for (const measure of Object.keys(small))
    expect(large[measure] / small[measure], measure).toBeLessThan((SLACK * sizes[1]) / sizes[0]);
});
