// Times da_read on 1,000 and 10,000 rows.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineText } from '../../src/desktop/document/lines.ts';
import { readByScrolling } from '../../src/desktop/document/scrolling.ts';
import { scrollingList } from '../../test/desktop/document/list.ts';
import { openChromium, pageWith } from '../../test/desktops/browsers.ts';
import { Agent } from '../../test/desktops/client.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';

const SIZES = [1000, 10_000];
const CLOCK_TICK_MS = 10;
const GTK_PROGRAM = join(import.meta.dirname, '../../test/desktops/controls-gtk.py');

const cellsOf = (row: number): string[] => [`Invoice ${row}`, 'Bergen', `${row % 900}.50`];

function cpuMsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * CLOCK_TICK_MS;
}

function report(what: string, rows: number, text: string, ms: number, cpuMs: number): void {
  const found = new Set(text.match(/Invoice \d+/g)).size;
  console.log(`${what}: ${found} of ${rows} rows in ${ms.toFixed(0)} ms, with ${cpuMs.toFixed(0)} ms of CPU`);
  if (found < rows) console.log(`  It ended with: ${text.split('\n').at(-1)}`);
}

async function readAllPages(agent: Agent): Promise<string> {
  let text = '';
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const page: string = (await agent.call('da_read', { offset })).text;
    text += page;
    offset = Number(/Continue with offset (\d+)/.exec(page)?.[1]) || undefined;
  }
  return text;
}

async function benchTree(what: string, rows: number, open: (desktop: X11Desktop) => unknown): Promise<void> {
  const desktop = await X11Desktop.start();
  await desktop.startBus();
  const agent = await Agent.start({ env: desktop.env });
  try {
    await open(desktop);
    await agent.outlineWith(new RegExp(`has (${rows}|${rows + 1}) rows`));
    const began = performance.now();
    const cpuBefore = cpuMsOf(agent.pid);
    const text = await readAllPages(agent);
    report(what, rows, text, performance.now() - began, cpuMsOf(agent.pid) - cpuBefore);
  } finally {
    await agent.stop();
    await desktop.stop();
  }
}

/** The joining alone, on a simulated list. OCR and the wheel add the same time for each view. */
async function benchJoining(rows: number): Promise<void> {
  const began = performance.now();
  const cpuBefore = process.cpuUsage();
  const { lines } = await readByScrolling(scrollingList({ rowAt: cellsOf, count: rows }), { views: rows, ms: 600_000 });
  const { user, system } = process.cpuUsage(cpuBefore);
  report('Joining views', rows, lines.map(lineText).join('\n'), performance.now() - began, (user + system) / 1000);
}

export async function benchDocuments(): Promise<void> {
  for (const rows of SIZES) {
    const table = Array.from({ length: rows }, (_, row) => `<tr><td>${cellsOf(row).join('<td>')}`).join('');
    await benchTree('A table in Chromium', rows, (desktop) =>
      openChromium(desktop, pageWith(desktop, `<table><tr><th>Invoice<th>Town<th>Sum${table}</table>`)),
    );
    await benchTree('A GTK list', rows, (desktop) =>
      desktop.open(['/usr/bin/python3', GTK_PROGRAM, '/dev/null', String(rows)]),
    );
    await benchJoining(rows);
  }
}
