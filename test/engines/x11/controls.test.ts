import { Agent } from '../../desktops/client.ts';
import { openChromiumWitness, openGtkWitness } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { controlsContract } from '../controls-contract.ts';

const onX11 = (options, openWitness, env) => async (keep) => {
  const desktop = keep(await X11Desktop.start(options));
  await desktop.startBus();
  Object.assign(desktop.env, env);
  const [witness, agent] = await Promise.all([openWitness(desktop), Agent.start({ env: desktop.env })]);
  return { agent, witness };
};

controlsContract('GTK at twice the size', onX11({ width: 2560, height: 1440 }, openGtkWitness, { GDK_SCALE: '2' }));
controlsContract('Chromium', onX11({}, openChromiumWitness));
