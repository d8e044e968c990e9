// Installed apps, by the freedesktop.org Desktop Entry specification.
import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };

/** The keys of an entry's main group. */
export function parseEntry(text: string): Map<string, string> {
  const group = text.split(/^\s*(?=\[)/m).find((part) => part.startsWith('[Desktop Entry]')) ?? '';
  const pairs = [...group.matchAll(/^([\w[\]@.-]+)[ \t]*=(.*)$/gm)];
  return new Map(
    pairs.map(([, key, value]) => [key, value.trim().replace(/\\([sntr\\])/g, (_, code: string) => ESCAPES[code])]),
  );
}

/** Splits an `Exec` line, with `extra` in place of its file or URL code, or else at its end. */
export function expandExec(exec: string, extra: readonly string[]): string[] {
  const words = [...exec.matchAll(/(?:"(?:[^"\\]|\\.)*"|[^\s"])+/g)].map(([word]) => word);
  const isSlot = (word: string): boolean => /^%[fFuU]$/.test(word);
  const argv = words.flatMap((word) => {
    if (isSlot(word)) return extra;
    if (/^%[a-zA-Z]$/.test(word)) return [];
    const unquoted = word.replace(/"((?:[^"\\]|\\.)*)"/g, (_, inner: string) => inner.replace(/\\(.)/g, '$1'));
    return unquoted.replace(/%(.)/g, (_, code: string) => (code === '%' ? '%' : ''));
  });
  return words.some(isSlot) ? argv : [...argv, ...extra];
}

/** The `Exec` line of the app with this name or id. The user's own entries come first. */
export async function findAppCommand(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const dataFolders = [
    env.XDG_DATA_HOME || join(env.HOME ?? homedir(), '.local/share'),
    ...(env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':'),
  ];
  const wanted = name.toLowerCase().replace(/\.desktop$/, '');
  for (const folder of dataFolders.map((data) => join(data, 'applications'))) {
    const files = (await readdir(folder, { recursive: true }).catch(() => [])).filter((file) =>
      file.endsWith('.desktop'),
    );
    for (const file of files) {
      const entry = parseEntry(await readFile(join(folder, file), 'utf8').catch(() => ''));
      const id = basename(file, '.desktop');
      const names = [id, ...[...entry].filter(([key]) => /^Name(\[|$)/.test(key)).map(([, value]) => value)];
      const isUsable = entry.has('Exec') && entry.get('Hidden') !== 'true';
      if (isUsable && names.some((known) => known.toLowerCase() === wanted)) return entry.get('Exec');
    }
  }
  return undefined;
}
