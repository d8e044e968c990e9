import { readFileSync } from 'node:fs';
import type { ReadAsset } from '../base/assets.ts';

/** In the npm package, the assets lie beside the code. */
export const readPackageAsset: ReadAsset = (name) => readFileSync(new URL(`./assets/${name}`, import.meta.url));
