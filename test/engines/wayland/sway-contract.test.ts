import { openGtkWitness } from '../../desktops/witness.ts';
import { engineContract } from '../contract.ts';
import { controlsContract } from '../controls-contract.ts';
import { onSway, openNativeChromium } from './desktops.ts';

const TWO_SCALES = {
  outputs: ['mode 1728x1152 scale 1.5 position 0 0', 'mode 1280x960 scale 2 position -640 100'],
  config: 'workspace 1 output HEADLESS-1',
};
const floating = (options) => ({ ...options, config: `${options.config}\nfor_window [title=Witness] floating enable` });

engineContract('Chromium on sway', onSway({}, openNativeChromium));
engineContract('GTK on one of two outputs with different scales', onSway(TWO_SCALES, openGtkWitness));
controlsContract('the controls of GTK on a scaled output', onSway(floating(TWO_SCALES), openGtkWitness));
