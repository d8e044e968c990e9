import type { ReadAsset } from '../base/assets.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Engine } from '../desktop/engine.ts';

/** Loads only the engine that the settings name. */
export async function connectEngine(settings: Settings, readAsset: ReadAsset, log: Log): Promise<Engine> {
  const connectSystem = async (): Promise<Engine> => (await import('./system.ts')).connectSystem(settings, log);
  switch (settings.engine) {
    case 'system':
      return connectSystem();
    case 'playwright':
      return (await import('./playwright/browser.ts')).connectBrowser(settings, readAsset);
    case 'webdriver':
      return (await import('./webdriver/engine.ts')).connectWebDriver(settings, readAsset, connectSystem);
    case 'robotjs':
      return (await import('./robotjs/engine.ts')).connectRobot(connectSystem);
    case 'pi-helper':
      return (await import('./pi/loader.ts')).connectLoader(settings.piLoader);
  }
}
