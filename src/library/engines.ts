// The engines that are made of an object. The others need only their name.
import type { ConnectEngine } from '../desktop/engine.ts';
import type { PiLoader } from '../engines/pi/backend.ts';
import type { PlaywrightPage } from '../engines/playwright/page.ts';
import { readPackageAsset } from './assets.ts';

/** Makes a page the screen. It stays yours: closing the server leaves it open. */
export function playwrightEngine(page: PlaywrightPage): ConnectEngine {
  return async () => (await import('../engines/playwright/engine.ts')).connectPage(page, readPackageAsset);
}

/** Bridges the pi-computer-use backend that `load` returns, on first use. */
export function piHelperEngine(load: PiLoader): ConnectEngine {
  return async () => (await import('../engines/pi/engine.ts')).connectPi(load);
}
