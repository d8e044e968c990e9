// The environment that launched programs get.
import { Win } from './constants.ts';
import { toWide } from './structs.ts';
import { outValue, type Win32 } from './win32.ts';

/** Windows ignores the case of a variable's name. Where two differ only in case, the later one wins. */
export const variableOf = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  Object.entries(env).findLast(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];

export const itemsOf = (list = ''): string[] => list.split(';').filter(Boolean);

/** The variables that a program gets when the user starts it from the desktop. */
function readUserEnvironment(api: Win32): NodeJS.ProcessEnv {
  const rights = Win.TOKEN_QUERY | Win.TOKEN_DUPLICATE;
  const token = outValue((out) => api.OpenProcessToken(api.GetCurrentProcess(), rights, out));
  const block = outValue((out) => api.CreateEnvironmentBlock(out, token, 0));
  api.CloseHandle(token);
  const env: NodeJS.ProcessEnv = {};
  if (!block) return env;
  for (let at = block, entry = api.textAt(at); entry; entry = api.textAt(at)) {
    const equals = entry.indexOf('=', 1);
    env[entry.slice(0, equals)] = entry.slice(equals + 1);
    at += BigInt(2 * (entry.length + 1));
  }
  api.DestroyEnvironmentBlock(block);
  return env;
}

/**
 * The server's variables, completed with the user's. Many clients pass on only a dozen, and some leave WINDIR empty or
 * cut PATHEXT down to `.CPL`.
 */
export function completeEnvironment(api: Win32, own: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const env = { ...own };
  for (const [name, value] of Object.entries(readUserEnvironment(api))) {
    const key = Object.keys(own).find((each) => each.toUpperCase() === name.toUpperCase()) ?? name;
    if (/^PATH(EXT)?$/i.test(name)) {
      const items = [...itemsOf(env[key]), ...itemsOf(value)];
      env[key] = [...new Map(items.map((item) => [item.toUpperCase(), item])).values()].join(';');
    } else env[key] ||= value;
  }
  return env;
}

/** The variables in the form that CreateProcess takes: sorted by name, and each name once. */
export function environmentBlock(env: NodeJS.ProcessEnv): Buffer {
  const given = Object.entries(env).filter(([, value]) => value !== undefined);
  const entries = new Map(given.map(([name, value]) => [name.toUpperCase(), `${name}=${value}`]));
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
  return toWide(`${sorted.join('\0')}\0`);
}

/** The shell gives what it starts its caller's own environment, so that is exchanged while `start` runs. */
export function withEnvironment<T>(api: Win32, env: NodeJS.ProcessEnv, start: () => T): T {
  const own = api.GetEnvironmentStringsW();
  try {
    if (!own || !api.SetEnvironmentStringsW(environmentBlock(env)))
      throw new Error(`Windows refused the environment (error ${api.GetLastError()})`);
    return start();
  } finally {
    api.SetEnvironmentStringsW(BigInt(own));
    api.FreeEnvironmentStringsW(own);
  }
}
