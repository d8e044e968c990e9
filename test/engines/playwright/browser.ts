import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHROMIUM_FLAGS, chromiumPath } from '../../desktops/chromium.ts';

/** For a server that starts its own browser. The `chromium` that it finds is the real one, kept off the network. */
export function playwrightEnv(home: string) {
  const command = [chromiumPath(), ...CHROMIUM_FLAGS].map((word) => `'${word}'`).join(' ');
  writeFileSync(join(home, 'chromium'), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  return { HOME: home, TMPDIR: home, PATH: `${home}:${process.env.PATH}`, DA_MCP_ENGINE: 'playwright' };
}
