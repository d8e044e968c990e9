// Inputs that are far larger or busier than usual. `node scripts/bench/large.ts [CASE…]` runs it alone, after a build.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { openChromium, pageWith } from '../../test/desktops/browsers.ts';
import { Agent, BINARY, type StartOptions } from '../../test/desktops/client.ts';
import { GnomeDesktop } from '../../test/desktops/gnome.ts';
import { PACKAGE_SERVER } from '../../test/desktops/package.ts';
import { PrivateDesktop } from '../../test/desktops/private-desktop.ts';
import { sleep, until } from '../../test/desktops/processes.ts';
import { openGtkWitness, TITLE } from '../../test/desktops/witness.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { playwrightEnv } from '../../test/engines/playwright/browser.ts';
import { median, timed } from './timing.ts';

const RUNS = 5;
const SCREEN_4K = { width: 3840, height: 2160 };
const LINE_HEIGHT = 18;
const TEXT = 'Pack my box with five dozen liquor jugs. '.repeat(25).slice(0, 1000);
const LINKS = Array.from({ length: 5000 }, (_, at) => `<a href="#${at}">Report ${at}</a>`);
/** A model takes at least this long between two calls. */
const THINKING_MS = 600;
const ANIMATIONS = {
  'a still page': '',
  'a video': `<canvas width="640" height="360"></canvas><script>
    const context = document.querySelector('canvas').getContext('2d');
    setInterval(() => {
      context.fillStyle = 'hsl(' + (Date.now() / 5) % 360 + ' 60% 50%)';
      context.fillRect(0, 0, 640, 360);
    }, 40);</script>`,
  'a spinner': '<progress></progress>',
  'a clock and a caret': `<input autofocus> <time></time>
    <script>setInterval(() => document.querySelector('time').textContent = new Date().toLocaleTimeString(), 1000)</script>`,
};

const report = (what: string, ms: number): void => console.log(`${what.padEnd(56)} ${ms.toFixed(0)} ms`);

async function reportMedian(what: string, work: () => unknown, prepare?: () => unknown): Promise<void> {
  const times: number[] = [];
  while (times.length < RUNS) {
    await prepare?.();
    times.push(await timed(work));
  }
  report(what, median(times));
}

/** Stops the desktop afterwards. */
async function withAgent(
  desktop: PrivateDesktop,
  options: StartOptions,
  work: (agent: Agent) => Promise<void>,
): Promise<void> {
  const agent = await Agent.start({ env: desktop.env, ...options });
  await work(agent).finally(() => agent.stop().finally(() => desktop.stop()));
}

function withPlaywright(body: string, work: (agent: Agent) => Promise<void>): Promise<void> {
  const host = new PrivateDesktop();
  const env = { ...playwrightEnv(host.home), DA_MCP_HEADLESS: '1920x1080', DA_MCP_START_URL: pageWith(host, body) };
  return withAgent(host, { argv: PACKAGE_SERVER, env }, work);
}

async function withChromium(body: string, work: (agent: Agent) => Promise<void>): Promise<void> {
  const desktop = await X11Desktop.start({ width: 1920, height: 1080 });
  await desktop.startBus();
  openChromium(desktop, pageWith(desktop, body), { size: [1200, 900] });
  return withAgent(desktop, {}, work);
}

/** Real prose from edge to edge, as in a maximised terminal. */
function wallLines(): string[] {
  const prose = readFileSync('licenses/node.txt', 'utf8').replace(/[^\w.,:;()]+/g, ' ');
  return (prose.match(/\S.{0,446}(?= )/g) ?? []).slice(0, SCREEN_4K.height / LINE_HEIGHT - 1);
}

async function benchWall(): Promise<void> {
  const desktop = await X11Desktop.start({ ...SCREEN_4K, windowManager: false });
  const show = async (lines: readonly string[]): Promise<void> => {
    const texts = lines.map((line, row) => `<text x="8" y="${LINE_HEIGHT * (row + 1)}">${line}</text>`);
    const svg = `<svg width="${SCREEN_4K.width}" height="${SCREEN_4K.height}" font-family="DejaVu Sans Mono" font-size="14"><rect width="100%" height="100%" fill="#fff"/>${texts.join('')}</svg>`;
    await sharp(Buffer.from(svg)).png({ compressionLevel: 1 }).toFile(join(desktop.home, 'wall.png'));
    desktop.show(join(desktop.home, 'wall.png'));
  };
  const lines = wallLines();
  await withAgent(desktop, {}, async (agent) => {
    await show(lines);
    report(
      `The first read of a 4K wall of ${lines.join('').length} characters`,
      await timed(() => agent.call('da_ocr')),
    );
    report('  Its snapshot after that', await timed(() => agent.call('da_snapshot')));
    await show([...lines.slice(1), 'Upload finished']);
    report(
      '  A click after it has scrolled',
      await timed(() => agent.call('da_click_text', { text: 'Upload finished' })),
    );
  });
}

async function benchLinks(): Promise<void> {
  const engines = { Chromium: withChromium, Playwright: withPlaywright };
  for (const [engine, withPage] of Object.entries(engines)) {
    for (const [layout, separator] of Object.entries({ 'one a line': '<br>', 'in running text': ' ' })) {
      await withPage(LINKS.join(separator), async (agent) => {
        await agent.outlineWith('link "Report 3"');
        await reportMedian(`A snapshot of 5,000 links ${layout}, ${engine}`, async () =>
          assert.doesNotMatch((await agent.call('da_snapshot')).text, /OCR alone/),
        );
      });
    }
  }
}

async function benchObserve(): Promise<void> {
  const button = '<button onmousedown="event.preventDefault()" onclick="count.textContent++">Add</button>';
  for (const [name, animation] of Object.entries(ANIMATIONS)) {
    await withChromium(`<p>${button} Count <b id="count">0</b></p><br><br><br>${animation}`, async (agent) => {
      await agent.outlineWith('button "Add"');
      let count = 0;
      const press = async (): Promise<void> => {
        const { text } = await agent.call('da_element', { action: 'press', name: 'Add', observe: 'changes' });
        assert.match(text, new RegExp(`[" ]${++count}"`));
      };
      await reportMedian(`A press with observe, beside ${name}`, press, () => sleep(THINKING_MS));
    });
  }
}

async function benchTyping(): Promise<void> {
  await withPlaywright('<textarea aria-label="Notes" autofocus></textarea>', async (agent) => {
    await agent.outlineWith('Notes');
    await reportMedian('Type 1,000 characters, Playwright', () => agent.call('da_type', { text: TEXT }));
    assert.equal((await agent.call('da_element', { action: 'read', name: 'Notes' })).data.value, TEXT.repeat(RUNS));
  });
  const gnome = await GnomeDesktop.start({ monitors: [{ size: '1920x1080', scale: 1 }] });
  await gnome.startPortals();
  await withAgent(gnome, {}, async (agent) => {
    await Promise.all([agent.call('da_list_displays'), gnome.answerDialog('allow')]);
    const witness = await openGtkWitness(gnome);
    await agent.call('da_wait_for_window', { title: TITLE });
    const type = async (): Promise<void> => {
      await agent.call('da_type', { text: TEXT });
      await until('the text', () => witness.text() === TEXT);
    };
    await reportMedian('Type 1,000 characters, GNOME', type, () => agent.call('da_key', { key: 'Ctrl+A' }));
  });
}

async function benchAddressLimit(): Promise<void> {
  const desktop = await X11Desktop.start({ windowManager: false });
  desktop.show('test/screens/web-1.png');
  await withAgent(desktop, { argv: ['sh', '-c', 'ulimit -v 12000000; exec "$0"', BINARY] }, async (agent) => {
    report('The first read under ulimit -v of 12 GB', await timed(() => agent.call('da_ocr')));
    report('  A script after that', await timed(() => agent.call('da_script', { code: 'return 1' })));
  });
}

const CASES = {
  wall: benchWall,
  links: benchLinks,
  observe: benchObserve,
  typing: benchTyping,
  limit: benchAddressLimit,
};

export async function benchLarge(wanted: readonly string[] = []): Promise<void> {
  for (const [name, run] of Object.entries(CASES)) if (wanted.length === 0 || wanted.includes(name)) await run();
}

if (import.meta.main) await benchLarge(process.argv.slice(2));
