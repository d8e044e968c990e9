import { join } from 'node:path';
import { startAgent, startDesktop } from './fixtures.ts';
import { Witness } from './witness.ts';

export function openControls(desktop, rows = 40) {
  const witness = new Witness(join(desktop.home, 'control-events'));
  witness.process = desktop.open([
    '/usr/bin/python3',
    join(import.meta.dirname, 'controls-gtk.py'),
    witness.file,
    String(rows),
  ]);
  return witness.ready();
}

/** A desktop with accessibility, the window of awkward controls, and its first outline. */
export async function startControls({ env = {}, rows } = {}) {
  const desktop = await startDesktop();
  await desktop.startBus();
  const [witness, agent] = await Promise.all([
    openControls(desktop, rows),
    startAgent({ env: { ...desktop.env, ...env } }),
  ]);
  await agent.call('da_wait_for_text', { text: 'Invoice 1', timeoutMs: 60_000 });
  await desktop.untilFocused('Controls');
  const outline = await agent.outlineWith('Launch rocket');
  return { desktop, witness, agent, outline, pressed: () => witness.events('pressed').map(({ label }) => label) };
}
