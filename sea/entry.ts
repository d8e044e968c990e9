// The binary's entry. Its assets are in the blob.
import './plain-title.ts';
import { getRawAsset } from 'node:sea';
import { startupSnapshot } from 'node:v8';
import { main } from '../src/main.ts';

const start = (): void => void main(process.argv.slice(2), (name) => new Uint8Array(getRawAsset(name) as ArrayBuffer));

/** Whatever this loads is frozen as it is on the build machine, so it must not read the environment as it loads. */
async function preload(): Promise<void> {
  const [{ TOOLS }, { listed }] = await Promise.all([
    import('../src/tools/list.ts'),
    import('../src/server/tool-listing.ts'),
    import('../src/cli/serve.ts'),
  ]);
  TOOLS.forEach(listed);
}

if (startupSnapshot.isBuildingSnapshot()) {
  startupSnapshot.setDeserializeMainFunction(start);
  void preload();
} else start();
