import { openGtkWitness } from '../../desktops/witness.ts';
import { engineContract } from '../contract.ts';
import { onGnome } from './desktops.ts';

const MONITORS = [
  { size: '1728x1152', scale: 1.5 },
  { size: '800x600', scale: 1 },
];

engineContract(
  'GTK on GNOME, on one of two monitors with different scales',
  onGnome({ monitors: MONITORS }, openGtkWitness),
  {
    lacks: ['window areas'],
  },
);
