import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, copyFileSync, createReadStream, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { completeRelease } from '../../scripts/release/publish-files.ts';
import { smokeTest } from '../../scripts/release/smoke.ts';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, startAgent } from '../desktops/fixtures.ts';
import { runProgram } from '../desktops/windows.ts';
import { listen } from './release-server.ts';
import { NEW } from './upgrade-suite.ts';

test('a completed release installs by script and as a bundle, and an older binary accepts its signature', async () => {
  const [folder, home, name] = [scratchFolder(), scratchFolder(), basename(BINARY)];
  const server = createServer(({ url }, response) => {
    if (url !== '/latest') return createReadStream(join(folder, basename(url))).pipe(response);
    return response.end(
      JSON.stringify({
        tag_name: `v${NEW}`,
        assets: readdirSync(folder).map((file) => ({ name: file, browser_download_url: `${origin}/${file}` })),
      }),
    );
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  const env = { HOME: home, PATH: process.env.PATH };
  copyFileSync(BINARY, join(folder, name));
  completeRelease(folder, `${origin}/download`, readFileSync('build/older/key.pem', 'utf8'));
  expect((await runProgram(['sha256sum', '--check', 'SHA256SUMS'], env, folder)).output.match(/: OK/g)).toHaveLength(4);

  execFileSync('unzip', ['-q', join(folder, `${name}.mcpb`), '-d', home]);
  // As Claude Desktop leaves it.
  chmodSync(join(home, 'server/da-mcp'), 0o644);
  const { command, args } = JSON.parse(readFileSync(join(home, 'manifest.json'), 'utf8')).server.mcp_config;
  await startAgent({ argv: [command, ...args].map((word) => word.replace(/^\$\{__dirname\}/, home)), env });
  await smokeTest(join(home, 'server/da-mcp'));

  const installed = join(home, '.local/bin/da-mcp');
  expect(await runProgram(['sh', join(folder, 'install.sh')], env)).toEqual({
    status: 0,
    output: expect.stringContaining(`Installed da-mcp ${NEW}`),
  });
  copyFileSync(`build/older/${name}`, installed);
  expect(
    (await runProgram([installed, 'upgrade'], { ...env, DA_MCP_UPDATE_URL: `${origin}/latest` })).output,
  ).toContain(`to ${NEW}`);

  appendFileSync(join(folder, name), 'tampered');
  expect(await runProgram(['sh', join(folder, 'install.sh')], env)).toEqual({
    status: 1,
    output: expect.stringContaining('checksum'),
  });
  expect(readdirSync(join(home, '.local/bin')).sort()).toEqual(['da-mcp', 'da-mcp.previous']);
  expect((await runProgram(['sh', 'scripts/install.sh'], env)).output).toContain('DA_MCP_DOWNLOAD_URL');
});
