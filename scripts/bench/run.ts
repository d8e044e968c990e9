// `npm run bench -- [PART…]` runs the named parts, or all. Keep the machine otherwise idle.

import { cpus } from 'node:os';
import { benchHttp, benchWindows } from './interfaces.ts';
import { benchReading, unseenScreens } from './reading.ts';
import { benchSteps } from './steps.ts';
import { benchSnapshot, benchTasks } from './tasks.ts';

const screens = await unseenScreens();
const parts = {
  steps: () => benchSteps(screens.filter((file) => file.includes('program-'))),
  reading: benchReading,
  snapshot: benchSnapshot,
  tasks: benchTasks,
  http: benchHttp,
  windows: benchWindows,
};

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. Times are medians.`);
const wanted = process.argv.slice(2);
for (const [name, run] of Object.entries(parts)) if (wanted.length === 0 || wanted.includes(name)) await run();
