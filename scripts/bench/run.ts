// `npm run bench -- [PART…]` runs the named parts, or all; `tools` also takes engines' names. Keep the machine otherwise idle.

import { cpus } from 'node:os';
import { benchDocuments } from './documents.ts';
import { benchTools } from './interfaces.ts';
import { benchLarge } from './large.ts';
import { benchReading, unseenScreens } from './reading.ts';
import { benchScripts } from './scripts.ts';
import { benchSnapshot } from './snapshot.ts';
import { benchSteps } from './steps.ts';
import { benchWayland } from './wayland.ts';

const wanted = process.argv.slice(2);
const programScreens = async (): Promise<string[]> =>
  (await unseenScreens()).filter((file) => file.includes('program-'));
const parts = {
  steps: async () => benchSteps(await programScreens()),
  wayland: async () => benchWayland(await programScreens()),
  reading: benchReading,
  snapshot: benchSnapshot,
  documents: benchDocuments,
  scripts: () => benchScripts(),
  large: () => benchLarge(),
  tools: () => benchTools(wanted),
};

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. Times are medians.`);
for (const [name, run] of Object.entries(parts)) if (wanted.length === 0 || wanted.includes(name)) await run();
