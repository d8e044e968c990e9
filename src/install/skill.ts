import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { quote, UsageError } from '../base/errors.ts';
import { isFound, knownClients, sharedSkillHome } from './clients/catalogue.ts';
import type { Say } from './commands.ts';

const FILE = 'skills/da-ui-orchestrator/SKILL.md';

function homeNamed(name: string): string {
  const id = name.toLowerCase().replace(/^claude(-.*)?$/, 'claude-code');
  const home = id === 'agents' ? sharedSkillHome() : knownClients().find((client) => client.id === id)?.skillHome;
  if (home) return home;
  throw new UsageError(`${quote(name)} is no place for a skill. Use a client's name, or agents for ~/.agents.`);
}

/** The folders of the clients that are installed, and the shared one if it exists or there is no other. */
function homesFound(): string[] {
  const homes = knownClients()
    .filter(isFound)
    .flatMap(({ skillHome }) => skillHome ?? []);
  return homes.length === 0 || existsSync(sharedSkillHome()) ? [...homes, sharedSkillHome()] : homes;
}

/** Places the skill for the named clients, or else for those that are installed. */
export function installSkill(skill: Uint8Array, names: readonly string[], isDryRun: boolean, say: Say): void {
  const homes = names.length > 0 ? names.map(homeNamed) : homesFound();
  for (const file of new Set(homes.map((home) => join(home, FILE)))) {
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
