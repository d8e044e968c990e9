import { builtInTools, createServer, defineTool } from 'da-mcp';
import { expect, test } from 'vitest';
import * as z from 'zod';

const toolNamed = (name, effect = 'reads') =>
  defineTool({
    name,
    description: 'Gives the settings.',
    effect,
    schema: z.strictObject({}),
    run: (_, { settings }) => Promise.resolve({ data: { settings } }),
  });

test('settings in code are checked as flags are', async () => {
  const settings = {
    headless: { width: 800, height: 600 },
    fileRoots: ['/a', '/b'],
    webdriverCapabilities: { a: [1] },
  };
  const server = createServer({ tools: [toolNamed('settings')], settings });
  expect((await server.call('settings')).data.settings).toMatchObject(settings);
  await server.close();
  expect(() => createServer({ settings: { scale: 0 } })).toThrow(/DA_MCP_SCALE/);
  expect(() => createServer({ settings: { readonly: true } })).toThrow(/"readonly" is not a setting/);
  expect(() => createServer({ settings: { webdriverUrl: 'http://driver.invalid:1' } })).toThrow(/localhost/);
});

test('the policy, cancellation and closing apply to direct calls', async () => {
  const server = createServer({
    tools: [toolNamed('look'), toolNamed('save', 'writes')],
    settings: { readOnly: true },
  });
  expect(server.tools.map(({ name }) => name)).toEqual(['look']);
  await expect(server.call('save')).rejects.toMatchObject({ code: 'DISABLED' });
  await expect(server.call('look', {}, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'INTERRUPTED' });
  await server.close();
  await expect(server.call('look')).rejects.toMatchObject({ code: 'INTERRUPTED' });
});

test('a tool name that clients could not use is refused', () => {
  expect(() => createServer({ tools: [...builtInTools, toolNamed('da_click')] })).toThrow(/Two tools are named/);
  expect(() => createServer({ tools: [toolNamed('my tool')] })).toThrow(/Clients refuse/);
});

test('a setting in the place of an option is refused, with its right form', () => {
  expect(() => createServer({ headless: true })).toThrow(/settings: \{ headless/);
});
