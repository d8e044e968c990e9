import { WindowsDesktop } from '../../desktops/windows.ts';
import { openWin32Witness } from '../../desktops/witness.ts';
import { engineContract } from '../contract.ts';

engineContract('the Windows exe', async (keep) => {
  const desktop = keep(await WindowsDesktop.start(1920, 1080));
  const [witness, agent] = await Promise.all([openWin32Witness(desktop), desktop.startAgent()]);
  return { agent, witness };
});
