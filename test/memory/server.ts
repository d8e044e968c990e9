// The whole pipeline on a screen in memory, for testing decisions in milliseconds.
import { onTestFinished } from 'vitest';
import { assemble } from '../../src/app/assemble.ts';
import { readSettings } from '../../src/base/settings.ts';
import { textOf } from '../../src/tools/tool.ts';
import { engineOf, readerOf } from './engine.ts';
import { MemoryScreen } from './screen.ts';

/** The caller closes it. Searches look once, unless they are given a `timeoutMs`. */
export function memoryServer(flags = {}) {
  const screen = new MemoryScreen();
  const parts = { engine: async () => engineOf(screen), reader: async () => readerOf(screen) };
  const pipeline = assemble(
    readSettings({}, { scale: 1, ...flags }),
    () => new Uint8Array(),
    () => undefined,
    parts,
  );
  async function call(tool, args = {}, client = pipeline.client()) {
    const takesTime = 'timeoutMs' in (pipeline.tools.find(({ name }) => name === tool)?.schema.shape ?? {});
    try {
      const result = await pipeline.call(tool, { ...(takesTime && { timeoutMs: 0 }), ...args }, { client });
      return { text: textOf(result), data: result.data, items: result.details?.items };
    } catch (error) {
      return { text: error.message, code: error.code, hasActed: error.hasActed };
    }
  }
  return { screen, pipeline, call, close: () => pipeline.close() };
}

export function startInMemory(flags = {}) {
  const server = memoryServer(flags);
  onTestFinished(server.close);
  return server;
}
