// Programs that move, block and undo, and that report what they really received.
import { join } from 'node:path';
import { startAgent, startDesktop } from './fixtures.ts';
import { openChromiumWitness, Witness } from './witness.ts';

function open(desktop, toolkit, options) {
  const json = JSON.stringify(options);
  if (toolkit === 'chromium') return openChromiumWitness(desktop, 'hard.html', `#${encodeURIComponent(json)}`);
  const witness = new Witness(join(desktop.home, 'hard-events'));
  const script = join(import.meta.dirname, `hard-${toolkit}.py`);
  witness.process = desktop.open(['/usr/bin/python3', script, witness.file, json]);
  return witness.ready();
}

/** `kind` is a toolkit and how it is read, such as `gtk by tree` or `tk by pixels`. */
export async function startHard(kind, options = {}) {
  const [toolkit, , source] = kind.split(' ');
  const desktop = await startDesktop();
  if (source === 'tree') await desktop.startBus();
  const [witness, agent] = await Promise.all([open(desktop, toolkit, options), startAgent({ env: desktop.env })]);
  await desktop.untilFocused('Orders');
  await agent.outlineWith(source === 'tree' ? /^(?!.*read by ocr).*button "Delete"/is : /Delete|Refresh/);
  return { desktop, witness, agent, did: () => witness.events('did').map(({ text }) => text) };
}
