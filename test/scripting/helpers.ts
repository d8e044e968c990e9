import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { BINARY } from '../desktops/client.ts';
import type { X11Desktop } from '../desktops/x11.ts';

export interface Ending {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs the binary as a command. */
export function command(args: readonly string[], env: NodeJS.ProcessEnv, cwd = env.HOME) {
  const child = spawn(BINARY, args, { env, cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    ended.then(([[status], stdout, stderr]): Ending => ({ status, stdout, stderr })),
    { child },
  );
}

/** The code blocks of one language in a page of the manual. */
export function examplesIn(page: string, language: string): string[] {
  const markdown = readFileSync(join(import.meta.dirname, '../../docs', page), 'utf8');
  return Array.from(markdown.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms')), ([, code]) => code);
}

/** Opens the vendor form. The function that it gives reads the rows that the form has saved. */
export async function openVendorForm(desktop: X11Desktop, toolkit: 'tk' | 'gtk', ...place: string[]) {
  const file = join(desktop.home, `saved-${toolkit}`);
  desktop.open(['/usr/bin/python3', join(import.meta.dirname, `vendor-${toolkit}.py`), file, ...place]);
  await desktop.untilFocused('Vendor');
  const lines = (): string[] => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);
  return (): unknown[][] => lines().map((line) => JSON.parse(line));
}
