import type { ReadAsset } from '../base/assets.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import { Captures } from '../desktop/captures.ts';
import { Desktop } from '../desktop/desktop.ts';
import { TextFinder } from '../desktop/text-finder.ts';
import { Pipeline } from '../server/pipeline.ts';
import { TOOLS } from '../tools/list.ts';

/** Wires the parts together. The engine and the reader load on first use, so that the tool list comes quickly. */
export function assemble(settings: Settings, readAsset: ReadAsset, log: Log): Pipeline {
  const desktop = new Desktop(
    async () => (await import('../engines/system.ts')).connectSystem(settings, log),
    settings.scale,
  );
  const text = new TextFinder(desktop, async () => {
    const [{ ScreenReader }, { languagePacks, tesseractProgram }] = await Promise.all([
      import('../vision/reader.ts'),
      import('../install/tesseract.ts'),
    ]);
    const program = settings.ocrBackend === 'cli' ? await tesseractProgram(settings) : undefined;
    return new ScreenReader({ readAsset, packs: languagePacks(settings), program, log });
  });
  return new Pipeline(TOOLS, { settings, desktop, text, captures: new Captures() }, log);
}
