// Calls the built library for the benchmark.
import { resolve } from 'node:path';

const { createServer }: typeof import('../../src/index.ts') = await import(resolve('dist/package/library.js'));
const server = createServer();

process.on('message', async ({ tool, args }: { tool: string; args?: Record<string, unknown> }) => {
  const began = performance.now();
  const reply = await server.call(tool, args).then(
    ({ text }) => ({ text, ms: performance.now() - began }),
    (error: Error) => ({ error: error.message }),
  );
  process.send?.(reply);
});
process.on('disconnect', () => server.close().finally(() => process.exit()));
