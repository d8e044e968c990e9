import { openChromium } from '../../desktops/browsers.ts';
import { Agent } from '../../desktops/client.ts';
import { openGtkWitness, serveWitnessPage } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { controlsContract } from '../controls-contract.ts';

const onDenseScreen = (openWitness, env) => async (keep) => {
  const desktop = keep(await X11Desktop.start({ width: 2560, height: 1440 }));
  await desktop.startBus();
  Object.assign(desktop.env, env);
  const [witness, agent] = await Promise.all([openWitness(desktop), Agent.start({ env: desktop.env })]);
  return { agent, witness };
};

async function openScaledChromium(desktop) {
  const { witness, url } = await serveWitnessPage(desktop.home);
  openChromium(desktop, url, { scale: 2 });
  return witness.ready();
}

controlsContract('GTK at twice the size', onDenseScreen(openGtkWitness, { GDK_SCALE: '2' }));
controlsContract('Chromium at twice the size', onDenseScreen(openScaledChromium));
