import { copyFileSync } from 'node:fs';
import { bundle } from '../bundling.ts';

const PAGE = 'src/live-view/page';

/** Writes the live view's page, and returns the files that went in. */
export function writeLiveViewAssets(folder: string): Promise<string[]> {
  copyFileSync(`${PAGE}/index.html`, `${folder}/live-view.html`);
  copyFileSync(`${PAGE}/style.css`, `${folder}/live-view.css`);
  return bundle({
    entryPoints: [`${PAGE}/main.ts`],
    outfile: `${folder}/live-view.js`,
    format: 'iife',
    platform: 'browser',
    target: 'safari16',
  });
}
