import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { pipeline } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { scratchFolder } from '../desktops/fixtures.ts';
import { startHttpServer } from '../desktops/http-server.ts';
import { peakMegabytes } from '../desktops/processes.ts';
import { newUser } from '../desktops/watched.ts';

test('a gibibyte goes in and out unchanged, in constant memory', { timeout: 600_000 }, async ({ annotate }) => {
  const { origin, token, pid } = await startHttpServer(newUser(), '--file-roots', scratchFolder());
  const address = `${origin}/${token}/files/large.bin`;
  const before = peakMegabytes(pid);
  const [sent, received] = [createHash('sha1'), createHash('sha1')];
  const block = randomBytes(2 ** 20);
  function* blocks() {
    for (let count = 0; count < 1024; count++) {
      const numbered = Buffer.from(block);
      numbered.writeUInt32LE(count);
      sent.update(numbered);
      yield numbered;
    }
  }
  const upload = http.request(address, { method: 'PUT' });
  const [[answer]] = await Promise.all([once(upload, 'response'), pipeline(blocks, upload)]);
  expect(answer.resume().statusCode).toBe(201);
  const [download] = await once(http.get(address), 'response');
  for await (const chunk of download) received.update(chunk);
  expect(received.digest('hex')).toBe(sent.digest('hex'));
  const growth = peakMegabytes(pid) - before;
  await annotate(`The server's peak memory grew by ${growth.toFixed(0)} MB.`);
  expect(growth).toBeLessThan(128);
});
