// Drives a real text editor through the built binary, as an MCP client, and checks the file that it saves.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Agent, BINARY } from '../test/desktops/client.ts';
import { until } from '../test/desktops/processes.ts';

const MESSAGE = 'Hello from da-mcp! Grüße, café, ½ € → exact.';
const isLinux = process.platform === 'linux';
const folder = mkdtempSync(join(tmpdir(), 'da-mcp-demo-'));
const note = join(folder, 'demo-note.txt');
const picture = resolve('build/demo.png');
writeFileSync(note, '');
mkdirSync('build', { recursive: true });

// Only Linux has private desktops; elsewhere the demo uses the real one.
const agent = await Agent.start(
  isLinux ? { argv: [BINARY, '--headless', '900x560'], env: { HOME: folder, LANG: 'C.UTF-8' } } : {},
);

async function step(name: string, args: Record<string, unknown>): Promise<void> {
  const began = performance.now();
  await agent.call(name, args);
  console.log(`${(performance.now() - began).toFixed(0).padStart(6)} ms  ${name} ${JSON.stringify(args)}`);
}

try {
  await step('da_launch', { argv: [isLinux ? 'mousepad' : 'notepad', note], detached: false });
  await step('da_wait_for_window', { title: 'demo-note', timeoutMs: 30_000 });
  await step('da_type', { text: MESSAGE, window: 'demo-note' });
  await step('da_wait_for_text', { text: 'Hello from da-mcp', window: 'demo-note' });
  await step('da_click_text', { text: 'File', window: 'demo-note' });
  await step('da_wait_for_text', { text: 'Save As' });
  await step('da_screenshot', { savePath: picture, overwrite: true });
  await step('da_click_text', { text: 'Save' });
  assert.equal((await until('the editor to save', () => readFileSync(note, 'utf8'))).trim(), MESSAGE);
} finally {
  await agent.stop();
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

console.log(
  `\nThe editor saved exactly what was typed. The screenshot is ${picture}.\n\nTo connect a client, add this to its configuration:\n`,
);
console.log(JSON.stringify({ mcpServers: { 'da-mcp': { command: BINARY } } }, undefined, 2));
