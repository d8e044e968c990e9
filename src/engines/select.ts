import type { ReadAsset } from '../base/assets.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Engine } from '../desktop/engine.ts';

/** Loads only the engine that the settings name. */
export async function connectEngine(settings: Settings, _readAsset: ReadAsset, log: Log): Promise<Engine> {
  return (await import('./system.ts')).connectSystem(settings, log);
}
