// Drives a real text editor through the built binary, as an MCP client, checks the file that it saves, and replays the job.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Agent, BINARY, type Reply } from '../test/desktops/client.ts';
import { until } from '../test/desktops/processes.ts';

const MESSAGE = 'Hello from da-mcp! It types exactly: Grüße, café, ½ € → Привет.';
const isLinux = process.platform === 'linux';
const folder = mkdtempSync(join(tmpdir(), 'da-mcp-demo-'));
const note = join(folder, 'demo-note.txt');
const picture = resolve('build/demo.png');
const script = resolve('build/demo.js');
const env = isLinux ? { HOME: folder, LANG: 'C.UTF-8' } : undefined;
const onScreenOf = (size: string): string[] => (isLinux ? ['--headless', size] : []);
writeFileSync(note, '');
mkdirSync('build', { recursive: true });

// Only Linux has private desktops; elsewhere the demo uses the real one.
const agent = await Agent.start({ argv: [BINARY, ...onScreenOf('900x560')], env });

async function step(name: string, args: Record<string, unknown>): Promise<Reply> {
  const began = performance.now();
  const reply = await agent.call(name, args);
  console.log(`\n> ${name} ${JSON.stringify(args)}\n${reply.text}\n(${(performance.now() - began).toFixed(0)} ms)`);
  return reply;
}

async function checkNote(): Promise<void> {
  assert.equal((await until('the editor to save', () => readFileSync(note, 'utf8'))).trim(), MESSAGE);
}

try {
  await step('da_launch', { argv: [isLinux ? 'mousepad' : 'notepad', note], detached: false, observe: 'changes' });
  await step('da_batch', {
    steps: [
      { tool: 'da_wait_for_window', args: { title: 'demo-note', timeoutMs: 30_000 } },
      { tool: 'da_type', args: { text: MESSAGE, window: 'demo-note' } },
      { tool: 'da_click_text', args: { text: 'File', window: 'demo-note' } },
      { tool: 'da_wait_for_text', args: { text: 'Save As' } },
    ],
    observe: 'changes',
  });
  writeFileSync(picture, (await agent.call('da_snapshot', { image: true })).image?.bytes ?? '');
  await step('da_element', { name: 'Save', action: 'press' });
  await checkNote();
  await step('da_window_manage', { window: 'demo-note', action: 'close' });
  writeFileSync(script, (await step('da_recording', {})).text);
  await agent.stop();

  const replay = ['run', script, ...onScreenOf('1920x1080')];
  console.log(`\n$ da-mcp ${replay.join(' ')}`);
  writeFileSync(note, '');
  execFileSync(BINARY, replay, { env: env && { ...env, PATH: process.env.PATH }, stdio: 'inherit' });
  await checkNote();
} finally {
  await agent.stop();
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

console.log(
  `\nThe editor saved exactly what was typed, and did so again from the recording, without a client.\nA snapshot with its refs is in ${picture}.\n\nTo connect a client, add this to its configuration:\n`,
);
console.log(JSON.stringify({ mcpServers: { 'da-mcp': { command: BINARY } } }, undefined, 2));
