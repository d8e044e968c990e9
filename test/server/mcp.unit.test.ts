import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Client as Caller } from '../../src/desktop/client.ts';
import { createMcpServer } from '../../src/server/mcp.ts';

/** A client of this name, and a server whose every call is `call`. */
async function connect(name, call) {
  const caller = new Caller('one');
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createMcpServer({ call, tools: [], instructions: '' }, caller).connect(far);
  const client = new Client({ name, version: '1' });
  await client.connect(near);
  onTestFinished(() => client.close());
  return { caller, call: (options) => client.callTool({ name: 'any' }, options) };
}

test.for([
  ['a-program', { data: { a: 1 }, text: 'compact' }, { a: 1 }],
  ['a-program', { data: { a: 'x'.repeat(50_000) } }, { a: 'x'.repeat(50_000) }],
  ['claude-code', { data: { a: 1 }, text: 'compact' }, undefined],
  ['Visual Studio Code - Insiders', { data: { a: 1 }, text: 'compact' }, undefined],
  ['codex-mcp-client', { data: { a: 'x'.repeat(50_000) } }, undefined],
])('%s gets the data unless it would show that to its model (%#)', async ([name, result, data]) => {
  const { call, caller } = await connect(name, async () => result);
  const { content, structuredContent } = await call();
  expect([structuredContent, caller.name]).toEqual([data, name]);
  expect(content[0].text.length).toBeLessThanOrEqual(32_000);
});

test('a long call reports progress until it ends, which keeps a client from giving up', async () => {
  const { call } = await connect('a', () => new Promise((done) => setTimeout(done, 76_000, { text: 'done' })));
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const seconds = [];
  const reply = call({
    timeout: 60_000,
    resetTimeoutOnProgress: true,
    onprogress: ({ progress }) => seconds.push(progress),
  });
  await vi.advanceTimersByTimeAsync(100_000);
  expect([(await reply).content[0].text, seconds.at(-1), vi.getTimerCount()]).toEqual(['done', 75, 0]);
});
