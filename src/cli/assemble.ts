// Wires the parts together. The engine and the reader load on first use, so that the tool list comes quickly.

import type { ReadAsset } from '../base/assets.ts';
import type { Log } from '../base/log.ts';
import { Secrets } from '../base/secrets.ts';
import type { Settings } from '../base/settings.ts';
import { Captures } from '../desktop/captures.ts';
import { Desktop } from '../desktop/desktop.ts';
import type { ConnectEngine } from '../desktop/engine.ts';
import { HeldButtons } from '../desktop/input/held-buttons.ts';
import { TextFinder } from '../desktop/reading/text-finder.ts';
import { Snapshots } from '../desktop/snapshot/snapshots.ts';
import { Pipeline } from '../server/pipeline.ts';
import { TOOLS } from '../tools/list.ts';
import type { Services, Tool } from '../tools/tool.ts';
import type { ScreenReader } from '../vision/reader.ts';

export async function loadReader(settings: Settings, readAsset: ReadAsset, log: Log): Promise<ScreenReader> {
  const [{ ScreenReader }, { findTesseract, languagePacks }] = await Promise.all([
    import('../vision/reader.ts'),
    import('../install/tesseract/locate.ts'),
  ]);
  const program =
    settings.ocrBackend === 'cli' ? ((await findTesseract(settings)) ?? settings.tesseractBin) : undefined;
  return new ScreenReader({ readAsset, packs: languagePacks(settings), program, log });
}

export function createServices(
  settings: Settings,
  readAsset: ReadAsset,
  log: Log,
  connect: ConnectEngine = async () => (await import('../engines/select.ts')).connectEngine(settings, readAsset, log),
): Services {
  const desktop = new Desktop(connect, settings.scale);
  const text = new TextFinder(desktop, () => loadReader(settings, readAsset, log));
  return {
    settings,
    desktop,
    text,
    snapshots: new Snapshots(desktop, text),
    heldButtons: new HeldButtons(),
    secrets: new Secrets(process.env),
    captures: new Captures(),
  };
}

export function assemble(
  settings: Settings,
  readAsset: ReadAsset,
  log: Log,
  { tools = TOOLS, engine }: { tools?: readonly Tool[]; engine?: ConnectEngine } = {},
): Pipeline {
  return new Pipeline(tools, createServices(settings, readAsset, log, engine), log);
}
