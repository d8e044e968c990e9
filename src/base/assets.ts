export type AssetName =
  | 'ocr-worker.cjs'
  | 'tesseract-core.wasm'
  | `${string}.traineddata${'' | '.br' | '.gz'}`
  | `sandbox.${string}`
  | `live-view.${string}`
  | 'practice.gray'
  | 'page-script.js'
  | 'skill.md'
  | 'notices.txt';

/** Reads a file that ships with the product: from the binary's blob, or from the npm package's folder. */
export type ReadAsset = (name: AssetName) => Uint8Array<ArrayBuffer>;
