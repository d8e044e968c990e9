import type { ReadAsset } from '../base/assets.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { ScreenReader } from '../vision/reader.ts';

export async function loadReader(settings: Settings, readAsset: ReadAsset, log: Log): Promise<ScreenReader> {
  const [{ ScreenReader }, { findTesseract, languagePacks }] = await Promise.all([
    import('../vision/reader.ts'),
    import('../install/tesseract/locate.ts'),
  ]);
  const program =
    settings.ocrBackend === 'cli' ? ((await findTesseract(settings)) ?? settings.tesseractBin) : undefined;
  // Programs on Linux follow LANGUAGE before the locale.
  const locale = process.env.LANGUAGE?.split(':')[0] || new Intl.DateTimeFormat().resolvedOptions().locale;
  return new ScreenReader({ readAsset, packs: languagePacks(settings), program, lang: settings.ocrLang, locale, log });
}
