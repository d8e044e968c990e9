import { afterAll, beforeAll } from 'vitest';
import { WindowsDesktop, windowsPath } from '../../desktops/windows.ts';
import { upgradeSuite } from '../upgrade-suite.ts';

let [desktop] = [];
beforeAll(async () => {
  desktop = await WindowsDesktop.start();
});
afterAll(() => desktop?.stop());

upgradeSuite({
  target: 'win32-x64',
  run: (file, args, env) => desktop.run([windowsPath(file), ...args], env),
  startAgent: (file) => desktop.startAgent({}, file),
});
