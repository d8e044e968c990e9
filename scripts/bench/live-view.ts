// How soon a change shows in the live view's page, and how much an open page slows the agent.
// Usage: node scripts/bench/live-view.ts
import { chromium, type Page } from 'playwright-core';
import { CHROMIUM_FLAGS, chromiumPath } from '../../test/desktops/chromium.ts';
import { Agent, BINARY } from '../../test/desktops/client.ts';
import { PrivateDesktop } from '../../test/desktops/private-desktop.ts';
import { sleep, until } from '../../test/desktops/processes.ts';
import { median, timed } from './timing.ts';

const LATENCY_RUNS = 40;
const ROUNDS = 7;
const ROUND_MS = 1000;
/** Each key turns the whole terminal red or blue. */
const FLASHER = `stty raw -echo; while read -rn1 key; do [ "$key" = r ] && c=ff0000 || c=0000ff; printf '\\033]11;#%s\\007' $c; done`;

const user = new PrivateDesktop();
const agent = await Agent.start({ argv: [BINARY, '--headless'], env: user.env });
const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });

/** The time of the first animation frame at which the page's canvas has this much red. */
function timeOfRed(page: Page, red: number): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const context = document.querySelector('canvas').getContext('2d');
    const look = () => context.getImageData(700, 400, 1, 1).data[0] === ${red} ? resolve(Date.now()) : requestAnimationFrame(look);
    look();
  })`);
}

async function measureLatency(page: Page): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < LATENCY_RUNS; run++) {
    const shown = timeOfRed(page, run % 2 ? 0 : 255);
    await sleep(100);
    const began = Date.now();
    await agent.call('da_type', { text: run % 2 ? 'b' : 'r', window: 'Flasher' });
    times.push((await shown) - began);
  }
  const slow = times.toSorted((a, b) => a - b)[Math.floor(0.95 * LATENCY_RUNS)];
  console.log(
    `From sending a key to a full screen's change in the page: median ${median(times)} ms, 95th percentile ${slow} ms`,
  );
}

/** Rounds with and without the page take turns, so that both meet the same state of the machine. */
async function measureCost(
  page: Page,
  address: string,
  name: string,
  step: (count: number) => Promise<unknown>,
): Promise<void> {
  const times = { alone: [] as number[], watched: [] as number[] };
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const isWatched = round % 2 === 1;
    await page.goto(isWatched ? address : 'about:blank');
    await sleep(300);
    let count = 0;
    const total = await timed(async () => {
      for (const end = performance.now() + ROUND_MS; performance.now() < end; count++) await step(count);
    });
    times[isWatched ? 'watched' : 'alone'].push(total / count);
  }
  const alone = median(times.alone);
  const watched = median(times.watched);
  console.log(
    `${name.padEnd(22)} alone ${alone.toFixed(2)} ms, watched ${watched.toFixed(2)} ms, ratio ${(watched / alone).toFixed(2)}`,
  );
}

try {
  await agent.call('da_launch', { argv: ['xterm', '-T', 'Flasher', '-maximized', '-e', 'bash', '-c', FLASHER] });
  await agent.call('da_wait_for_window', { title: 'Flasher' });
  const address = (await until('the live view', () => user.run(BINARY, 'watch'))).trim();
  const page = await browser.newPage();
  await page.goto(address);
  await measureLatency(page);

  await agent.call('da_launch', { argv: ['xterm', '-T', 'Notes', '-maximized', '-e', 'cat'] });
  await agent.call('da_wait_for_window', { title: 'Notes' });
  const type = (count: number): Promise<unknown> => agent.call('da_type', { text: `Line ${count}\n`, window: 'Notes' });
  await measureCost(page, address, 'Click', (count) =>
    agent.call('da_click', { x: 100 + ((10 * count) % 1000), y: 300 }),
  );
  await measureCost(page, address, 'Type a line', type);
  await measureCost(page, address, 'Type and screenshot', (count) =>
    type(count).then(() => agent.call('da_screenshot')),
  );
} finally {
  await Promise.all([browser.close(), agent.stop()]);
  await user.stop();
}
