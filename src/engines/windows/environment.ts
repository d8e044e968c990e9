import { toWide } from './structs.ts';
import type { Win32 } from './win32.ts';

/** Names differ in case only by accident, and the later one wins. */
export function environmentBlock(env: NodeJS.ProcessEnv): Buffer {
  const given = Object.entries(env).filter(([, value]) => value !== undefined);
  const entries = new Map(given.map(([name, value]) => [name.toUpperCase(), `${name}=${value}`]));
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
  return toWide(`${sorted.join('\0')}\0`);
}

/** The shell gives what it starts its caller's own environment, so that is exchanged while `start` runs. */
export function withEnvironment<T>(api: Win32, env: NodeJS.ProcessEnv, start: () => T): T {
  const [own, block] = [api.GetEnvironmentStringsW(), environmentBlock(env)];
  try {
    if (!own || !api.SetEnvironmentStringsW(block))
      throw new Error(`Windows refused the environment (error ${api.GetLastError()})`);
    return start();
  } finally {
    api.SetEnvironmentStringsW(BigInt(own));
    api.FreeEnvironmentStringsW(own);
  }
}
