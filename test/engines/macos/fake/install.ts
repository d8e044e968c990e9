// Loaded before the server, this turns its process into one on a fake Mac. A test runs code in it through a socket.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  const { default: koffi } = await import('koffi');
  for (const part of ['graphics', 'input', 'accessibility', 'system']) await import(`./${part}.ts`);
  const [{ faults, liveObjects, load }, { world }] = [await import('./runtime.ts'), await import('./world.ts')];
  koffi.load = (path) => load(path, (name) => world.removed.includes(name));
  Object.defineProperty(process, 'platform', { value: 'darwin' });

  const folder = process.env.HOME;
  Object.assign(world, { faults, liveObjects });
  createServer(async (request, response) => {
    const value = new Function('world', `return ${await text(request)}`)(world);
    response.setHeader('connection', 'close').end(JSON.stringify({ value }));
  })
    .listen(`${folder}/control`)
    .unref();
  process.on('exit', () => writeFileSync(`${folder}/ending.json`, JSON.stringify({ faults, leaks: liveObjects() })));
}
