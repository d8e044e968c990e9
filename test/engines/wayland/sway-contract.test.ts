import { Agent } from '../../desktops/client.ts';
import { SwayDesktop } from '../../desktops/wayland.ts';
import { openChromiumWitness, openGtkWitness } from '../../desktops/witness.ts';
import { engineContract } from '../contract.ts';

const onSway = (options, openWitness) => async (keep) => {
  const desktop = keep(await SwayDesktop.start(options));
  const [witness, agent] = await Promise.all([openWitness(desktop), Agent.start({ env: desktop.env })]);
  return { agent, witness };
};

const openNativeChromium = (desktop) =>
  openChromiumWitness({ home: desktop.home, open: (argv) => desktop.open([...argv, '--ozone-platform=wayland']) });

engineContract('Chromium on sway', onSway({}, openNativeChromium));
engineContract(
  'GTK on the fractionally scaled one of two outputs',
  onSway(
    {
      outputs: ['mode 1728x1152 scale 1.5 position 0 0', 'mode 1280x960 scale 2 position -640 100'],
      config: 'workspace 1 output HEADLESS-1',
    },
    openGtkWitness,
  ),
);
