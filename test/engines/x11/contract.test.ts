import { Agent } from '../../desktops/client.ts';
import { openChromiumWitness, openGtkWitness } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { engineContract } from '../contract.ts';

const onX11 = (options, openWitness) => async (keep) => {
  const desktop = keep(await X11Desktop.start(options));
  const [witness, agent] = await Promise.all([openWitness(desktop), Agent.start({ env: desktop.env })]);
  return { agent, witness };
};

engineContract('GTK on a scaled screen', onX11({ width: 1920, height: 1080 }, openGtkWitness));
engineContract('Chromium', onX11({}, openChromiumWitness));
engineContract(
  '16 bits, no window manager, no shared memory',
  onX11({ width: 1023, depth: 16, windowManager: false, serverArguments: ['-extension', 'MIT-SHM'] }, openGtkWitness),
);
