// Smart App Control lets the exe unpack its libraries, and then refuses to load them. Spoilt files fail in the same way.
import { cpSync, globSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../desktops/fixtures.ts';
import { EXE, WindowsDesktop, windowsPath } from '../../desktops/windows.ts';

test('a library that Windows will not load is not blamed on a folder that cannot be written', async () => {
  const desktop = await WindowsDesktop.start();
  onTestFinished(() => desktop.stop());
  const [local, temp] = [scratchFolder(), scratchFolder()];
  const env = { LOCALAPPDATA: windowsPath(local), TEMP: windowsPath(temp) };
  const listDisplays = () => desktop.run([windowsPath(EXE), 'call', 'da_list_displays'], env);
  expect(await listDisplays()).toMatchObject({ status: 0 });

  const cache = join(local, 'da-mcp/cache');
  for (const addon of globSync(join(cache, '**/*.node'))) writeFileSync(addon, Buffer.alloc(statSync(addon).size));
  cpSync(cache, join(temp, 'da-mcp-cache'), { recursive: true });
  const { output } = await listDisplays();
  expect(output).toMatch(/PERMISSION_DENIED: .*Smart App Control/s);
  expect(output).not.toContain('writable');
});
