import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { quote, UsageError } from '../base/errors.ts';
import type { Say } from './commands.ts';

const FILE = 'skills/da-ui-orchestrator/SKILL.md';

function homes(): Record<string, string> {
  const { CLAUDE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  return {
    claude: CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
    agents: join(homedir(), '.agents'),
    opencode: join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
  };
}

/** `.agents` is the folder that the other clients share. */
function homeOf(name: string, clientIds: readonly string[]): string {
  const own = homes()[name.toLowerCase().replace(/^claude-.*/, 'claude')];
  if (own || clientIds.includes(name.toLowerCase())) return own ?? homes().agents;
  throw new UsageError(
    `${quote(name)} is no place for a skill. Use ${Object.keys(homes()).join(', ')}, or a client's name.`,
  );
}

/** With no name, for the clients whose folders exist, or else in the shared one. */
export function installSkill(
  skill: Uint8Array,
  names: readonly string[],
  clientIds: readonly string[],
  isDryRun: boolean,
  say: Say,
): void {
  const found = Object.values(homes()).filter((home) => existsSync(home));
  const chosen =
    names.length > 0 ? names.map((name) => homeOf(name, clientIds)) : found.length > 0 ? found : [homes().agents];
  for (const file of new Set(chosen.map((home) => join(home, FILE)))) {
    const old = existsSync(file) ? readFileSync(file) : undefined;
    if (old?.equals(skill)) say(`Nothing to change in ${file}.`);
    else if (isDryRun) say(`Would write ${file}.`);
    else {
      mkdirSync(dirname(file), { recursive: true });
      // The user may have edited it.
      if (old) writeFileAtomic.sync(`${file}.previous`, old);
      writeFileAtomic.sync(file, Buffer.from(skill));
      say(`Wrote ${file}.${old ? ' The old one is beside it, as SKILL.md.previous.' : ''}`);
    }
  }
}
