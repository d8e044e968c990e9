import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import manifest from '../../package.json' with { type: 'json' };
import { withServer } from '../build/connect.ts';

/** Checks all that needs no desktop: the version, MCP, the OCR workers and the image library. */
export async function smokeTest(binary: string): Promise<void> {
  // Without a desktop named, the binary would look for one that runs, and the doctor would move its pointer.
  const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: 'no-desktop' };
  const run = (...args: string[]): string => spawnSync(binary, args, { encoding: 'utf8', env }).stdout;
  assert.equal(run('--version').trim(), manifest.version);
  const { checks }: { checks: { name: string; status: string }[] } = JSON.parse(run('doctor', '--json'));
  assert.equal(checks.find(({ name }) => name === 'ocr')?.status, 'ok');
  const { content } = await withServer([binary, '--file-roots', 'src/vision'], (client) =>
    client.callTool({ name: 'da_read_file', arguments: { path: 'practice.png' } }),
  );
  assert.ok(content.some(({ type }) => type === 'image'));
}
