import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { BINARY } from '../../desktops/client.ts';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';

test('finds the desktop of the program that started it, and hands it on', async () => {
  const desktop = await startDesktop({ width: 900, height: 700 });
  const agent = await startAgent({ argv: ['sh', '-c', 'env -i PATH="$PATH" "$0"; true', BINARY], env: desktop.env });
  expect((await agent.call('da_list_displays')).data.virtualScreen.width).toBe(900);
  const { output } = (await agent.call('da_launch', { argv: ['env'], timeoutMs: 10_000 })).data;
  expect(output.split('\n')).toEqual(expect.arrayContaining([`DISPLAY=${desktop.env.DISPLAY}`, 'LANG=C.UTF-8']));
});

// In namespaces of its own, a server sees only the desktops that the test starts there.
const ISOLATED = ['--map-root-user', '--pid', '--fork', '--kill-child', '--mount-proc', '--net'];
const canIsolate = spawnSync('unshare', [...ISOLATED, 'true']).status === 0;

function listDisplaysAmong(script) {
  const prelude = `mkdir -p /tmp/.X11-unix; mount -t tmpfs none /tmp/.X11-unix; cd "$(mktemp -d)"; trap 'rm -r "$PWD"' EXIT
    screen() { mkfifo ready; Xvfb "$@" -displayfd 3 -nolock -noreset 3>ready 2>/dev/null & read -r _ <ready; rm ready; }`;
  const { stdout } = spawnSync(
    'unshare',
    [...ISOLATED, 'sh', '-c', `${prelude}\n${script}\n"$0" call da_list_displays`, BINARY],
    { env: { PATH: process.env.PATH }, encoding: 'utf8', timeout: 60_000, killSignal: 'SIGKILL' },
  );
  return JSON.parse(stdout);
}

describe.runIf(canIsolate)('with nothing to inherit', () => {
  test("finds the user's only desktop, with its cookie", () => {
    const script = `printf '\\377\\377\\0\\0\\0\\0\\0\\022MIT-MAGIC-COOKIE-1\\0\\0200123456789abcdef' >cookie
      screen :5 -auth cookie -screen 0 640x480x24; DISPLAY=:5 XAUTHORITY="$PWD/cookie" sleep 60 >/dev/null & sleep 0.3`;
    expect(listDisplaysAmong(script).virtualScreen.width).toBe(640);
  });

  // sway refuses to run as root, so it gets another name for the same user.
  const sway = `mkfifo up; printf 'xwayland disable\\nswaybg_command -\\noutput * mode 700x500\\nexec "echo >up; sleep 60"\\n' >config
    XDG_RUNTIME_DIR="$PWD" WLR_BACKENDS=headless WLR_RENDERER=pixman unshare --map-user=1 --map-group=1 sway --unsupported-gpu -c config >/dev/null 2>&1 &
    read -r _ <up`;

  test("finds the user's only compositor", () => {
    expect(listDisplaysAmong(sway).virtualScreen.width).toBe(700);
  });

  test('does not choose between a compositor and an X server', () => {
    expect(listDisplaysAmong(`${sway}; screen :5`).message).toMatch(
      /^NO_DISPLAY.*several desktops \(.*wayland-1, :5\)/,
    );
  });

  test('does not choose between two', () => {
    expect(listDisplaysAmong('screen :5; screen :6').message).toMatch(
      /^NO_DISPLAY.*several desktops \(:5, :6\).*Set DISPLAY/,
    );
  });

  test("leaves another server's private desktop alone", () => {
    const script = `"$0" call --headless-home "$PWD" --headless da_launch --argv '["sh","-c","touch up; sleep 60"]' --timeoutMs 60000 >/dev/null 2>&1 &
      until [ -e up ]; do sleep 0.05; done`;
    expect(listDisplaysAmong(script).message).toMatch(/^NO_DISPLAY.*no desktop running.*--headless/);
  });
});
