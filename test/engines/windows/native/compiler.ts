import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { IS_WINE } from '../../../desktops/windows.ts';

export const COM_LIBRARIES = ['-loleacc', '-loleaut32', '-lole32'];
const WINE_HEADERS = ['/usr/include/wine/wine/windows', '/usr/include/wine/windows'];
const AUTOMATION_HEADERS = ['uiautomationclient.h', 'uiautomationcore.h', 'uiautomationcoreapi.h'];

/** Runs MinGW's `gcc` or `g++`, with this folder's headers, and Wine's for UI Automation alone. */
export async function compile(compiler: string, args: readonly string[], input = ''): Promise<void> {
  const borrowed = mkdtempSync(join(tmpdir(), 'da-mcp-headers-'));
  try {
    const wine = WINE_HEADERS.find((folder) => existsSync(join(folder, AUTOMATION_HEADERS[0])));
    if (wine) for (const name of AUTOMATION_HEADERS) copyFileSync(join(wine, name), join(borrowed, name));
    const run = promisify(execFile)(
      IS_WINE ? `x86_64-w64-mingw32-${compiler}` : compiler,
      [`-I${borrowed}`, `-I${import.meta.dirname}`, ...args],
      { cwd: import.meta.dirname },
    );
    run.child.stdin?.end(input);
    await run;
  } finally {
    rmSync(borrowed, { recursive: true });
  }
}
