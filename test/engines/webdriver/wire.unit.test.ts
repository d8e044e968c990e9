import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { send } from '../../../src/engines/webdriver/wire.ts';

// tauri-driver forwards the header to WebKit's driver, and loses a command when that closes a connection.
test('each command has a connection of its own, but none asks the driver to close it', async () => {
  const headers = [];
  const sockets = new Set();
  const server = createServer((request, response) => {
    headers.push(request.headers.connection);
    sockets.add(request.socket);
    response.end('{"value":null}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const url = new URL(`http://127.0.0.1:${server.address().port}/status`);
  await send('GET', url, undefined, 30_000);
  await send('POST', url, {}, 30_000);
  expect(headers).toEqual(['keep-alive', 'keep-alive']);
  await expect.poll(() => [...sockets].map(({ destroyed }) => destroyed)).toEqual([true, true]);
});
