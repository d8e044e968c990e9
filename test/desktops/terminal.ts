import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './processes.ts';
import type { X11Desktop } from './x11.ts';

export interface Terminal {
  readonly pid: number;
  received(): string;
}

/** Opens an xterm that keeps every character it is sent. */
export async function openTerminal(
  desktop: X11Desktop,
  title = 'Terminal',
  options: readonly string[] = [],
): Promise<Terminal> {
  const file = join(desktop.home, randomUUID());
  const { pid = 0 } = desktop.open([
    'xterm',
    '-u8',
    '-T',
    title,
    ...options,
    '-e',
    'sh',
    '-c',
    'stty -icanon -echo; exec cat > "$0"',
    file,
  ]);
  await until(
    'the terminal',
    () => existsSync(file) && desktop.run('xdotool', 'search', '--onlyvisible', '--pid', String(pid)),
  );
  if (desktop.hasWindowManager)
    await until('the focus', () => Number(desktop.run('xdotool', 'getactivewindow', 'getwindowpid')) === pid);
  return { pid, received: () => readFileSync(file, 'utf8') };
}
