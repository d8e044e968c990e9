import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { launchdPlist } from '../../src/install/service/definitions.ts';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, standIns } from '../desktops/fixtures.ts';
import { runProgram } from '../desktops/windows.ts';
import { serveRelease } from './release-server.ts';

const ODD = `my "apps" 100% $HOME 'é' \\ <&>;`;

function start(systemctl = '') {
  const { folder: home, calls } = standIns({ systemctl });
  const file = join(scratchFolder(), ODD, 'da-mcp');
  mkdirSync(join(file, '..'));
  copyFileSync(BINARY, file);
  const run = (args, env) => runProgram([file, ...args], { HOME: home, PATH: home, ...env }, home);
  return { home, file, run, calls, unit: join(home, '.config/systemd/user/da-mcp.service') };
}

test('the unit verifies, keeps an odd path as text, restarts on upgrade and is removed again', async () => {
  const { home, file, run, calls, unit } = start();
  expect((await run(['install-service', '--file-roots', 'notes', '--read-only'], { DA_MCP_PORT: '4100' })).status).toBe(
    0,
  );
  expect(calls()).toEqual(
    ['daemon-reload', 'enable da-mcp.service', 'stop da-mcp.service', 'start da-mcp.service'].map(
      (call) => `systemctl --user ${call}`,
    ),
  );

  const verify = (env) =>
    spawnSync('systemd-analyze', ['verify', '--man=no', unit], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, ...env },
    });
  expect(verify({})).toMatchObject({ status: 0, stderr: '' });
  // At this level systemd prints the command as it has parsed it, quoted for a shell.
  const [, parsed] = /Command Line: \/bin\/sh -c "exec .*?@\\"" (.*)/.exec(
    verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout,
  );
  const words = spawnSync('sh', ['-c', `printf '%s\\n' ${parsed}`], { encoding: 'utf8' })
    .stdout.trimEnd()
    .split('\n');
  expect(words).toEqual([file, 'serve', '--port=4100', '--read-only', `--file-roots=${home}/notes`, '--http']);

  expect(await run(['install-service'])).toEqual({ status: 2, output: expect.stringContaining('has --read-only') });
  const upgraded = await run(['upgrade', '--force'], {
    DA_MCP_UPDATE_URL: await serveRelease(basename(BINARY), readFileSync(BINARY)),
  });
  expect([upgraded.output, calls().slice(4)]).toEqual([
    expect.stringContaining('service has been restarted'),
    calls().slice(2, 4),
  ]);
  await run(['uninstall-service']);
  expect([existsSync(unit), calls().at(-1)]).toEqual([false, 'systemctl --user disable da-mcp.service']);
});

test('where systemd does not answer, nothing is left behind', async () => {
  const { run, unit } = start('echo Failed to connect to bus >&2; exit 1');
  expect([await run(['install-service']), existsSync(unit)]).toEqual([
    { status: 1, output: expect.stringContaining('Failed to connect to bus') },
    false,
  ]);
});

test('the launchd plist parses, with its arguments as text', () => {
  const argv = [`/Users/a/${ODD}/da-mcp`, 'serve', '--http'];
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  const { stdout } = spawnSync('/usr/bin/python3', ['-c', script], { input: launchdPlist(argv), encoding: 'utf8' });
  expect(JSON.parse(stdout)).toMatchObject({
    ProgramArguments: argv,
    KeepAlive: true,
    RunAtLoad: true,
    LimitLoadToSessionType: 'Aqua',
  });
});
