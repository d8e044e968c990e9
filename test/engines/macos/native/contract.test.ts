// The binary on this Mac's own desktop. What starts the tests needs Screen Recording and Accessibility.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Agent } from '../../../desktops/client.ts';
import { locateColour, startAgent } from '../../../desktops/fixtures.ts';
import { ProcessGroup } from '../../../desktops/processes.ts';
import { PAD, TITLE, Witness } from '../../../desktops/witness.ts';
import { engineContract } from '../../contract.ts';
import { controlsContract } from '../../controls-contract.ts';

function openWitness(keep) {
  const [folder, processes] = [mkdtempSync(join(tmpdir(), 'da-mcp-test-')), new ProcessGroup()];
  keep({ stop: () => processes.stop().finally(() => rmSync(folder, { recursive: true, force: true })) });
  const [program, witness] = [join(folder, 'witness'), new Witness(join(folder, 'events'))];
  execFileSync('clang', ['-fobjc-arc', '-framework', 'AppKit', '-o', program, join(import.meta.dirname, 'witness.m')]);
  processes.start([program, witness.file], {});
  return witness.ready();
}

async function startBoth(env = {}) {
  const witness = await openWitness((thing) => onTestFinished(() => thing.stop()));
  const agent = await startAgent({ env });
  await agent.call('da_wait_for_window', { title: TITLE, timeoutMs: 60_000 });
  await agent.call('da_window_focus', { title: TITLE });
  return { agent, witness };
}

const start = async (keep) => ({
  witness: await openWitness(keep),
  agent: await Agent.start({ env: { DA_MCP_SCREENSHOT_BACKEND: 'native' } }),
});
engineContract('macOS', start);
controlsContract('controls on macOS', start);

test('controls are read and operated through accessibility', async () => {
  const { agent, witness } = await startBoth();
  const { text } = await agent.call('da_snapshot');
  expect(text).toContain('password "PIN"');
  expect(text).not.toContain('hunter2');
  for (const args of [
    { action: 'press', name: 'Press here' },
    { action: 'toggle', name: 'Remember me' },
    { action: 'set', name: 'Notes', value: 'Zoë 😀' },
  ])
    expect((await agent.call('da_element', args)).data.by).toBe('accessibility');
  await expect.poll(() => witness.text()).toBe('Zoë 😀');
  expect(witness.events('pressed', 'toggled')).toMatchObject([{ type: 'pressed' }, { checked: true }]);
});

test('screenshot-desktop shows the window', async () => {
  const { agent } = await startBoth({ DA_MCP_SCREENSHOT_BACKEND: 'screenshot-desktop' });
  const padWidth = async () => {
    const { image } = await agent.call('da_screenshot', { window: TITLE, format: 'png' });
    return (await locateColour(image.bytes, PAD.colour)).box.width;
  };
  await expect.poll(padWidth).toBeGreaterThan(PAD.width / 2);
});

test("the clipboard is the system's", async () => {
  const [agent, env] = [await startAgent(), { ...process.env, LC_ALL: 'en_US.UTF-8' }];
  await agent.call('da_clipboard', { text: 'Grüße 😀' });
  expect(String(execFileSync('pbpaste', { env }))).toBe('Grüße 😀');
  execFileSync('pbcopy', { env, input: 'Привет' });
  expect((await agent.call('da_clipboard')).data.text).toBe('Привет');
});

test('an app starts by its name', async () => {
  const agent = await startAgent();
  const { pid } = (await agent.call('da_launch', { argv: ['Calculator'] })).data;
  const owners = async () => (await agent.call('da_window_list')).data.windows.map((window) => window.pid);
  await expect.poll(owners).toContain(pid);
  await agent.call('da_window_focus', { pid });
  await agent.call('da_key', { key: 'cmd+q' });
  await expect.poll(owners).not.toContain(pid);
});
