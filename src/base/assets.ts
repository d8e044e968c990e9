export const ASSET_NAMES = ['ocr-worker.cjs', 'tesseract-core.wasm', 'eng.traineddata', 'practice.gray'] as const;
export type AssetName = (typeof ASSET_NAMES)[number];

/** Reads a file that ships with the product: from the binary's blob, or from the npm package's folder. */
export type ReadAsset = (name: AssetName) => Uint8Array<ArrayBuffer>;
