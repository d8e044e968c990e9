import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { BINARY } from '../desktops/client.ts';
import { paint, scratchFolder, startDesktop, textAt } from '../desktops/fixtures.ts';
import { openTerminal } from '../desktops/terminal.ts';

const run = (args, env = {}, options = {}) =>
  spawnSync(options.program ?? BINARY, args, { env, encoding: 'utf8', ...options });

test('help, --version and licenses succeed', () => {
  expect(run(['help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/serve.*call.*Examples:.*DA_MCP_SCALE/s),
  });
  expect(run(['--version'], { NODE_OPTIONS: '--no-such-option' })).toMatchObject({
    status: 0,
    stdout: `${manifest.version}\n`,
  });
  const { stdout } = run(['licenses']);
  for (const part of ['Node.js', 'tesseract.js-core', 'Leptonica', 'libvips', 'x11 ', 'zod ', 'tessdata_fast'])
    expect(stdout).toContain(part);
});

test('tools lists what the settings leave, and each tool has a help', () => {
  expect(run(['tools', '--read-only']).stdout).toMatch(/^(?!.*da_click ).*da_snapshot/s);
  expect(run(['call', 'da_click', '--help']).stdout).toMatch(
    /--button <left\|right\|middle.*The mouse button.*default: left/,
  );
});

test.for([
  [['dance'], {}, /"dance" is not a command/],
  [['--loud'], {}, /unknown option/],
  [['call'], {}, /missing required argument/],
  [['call', 'da_dance'], {}, /no tool "da_dance"/],
  [['call', 'da_click', '5'], {}, /--name value/],
  [['call', 'da_click', '--x'], {}, /--x needs a value/],
  [['call', 'da_click', '--z', '1'], {}, /unknown argument "z"/],
  [['call', 'mcp__desk__da_click', '--z', '1'], {}, /unknown argument "z"/],
  [['call', 'da_click', '--x', '1', '--y', '1', '--image', 'img1-0000'], {}, /does not outlive/],
  [['call', 'da_click', '--ref', 'aa1'], {}, /a ref does not outlive/],
  [['call', 'da_mouse_button', '--action', 'press'], {}, /a held button does not outlive/],
  [['call', 'da_clipboard', '--text', 'x'], {}, /does not outlive/],
  [['call', '--headless', 'da_type', '--text', 'x'], {}, /new, empty desktop.*--session/],
  [['call', 'da_key', '{"key": }'], {}, /no JSON object/],
  [['call', 'da_key', '@missing.json'], {}, /missing.json cannot be used: it does not exist/],
  [['call', 'da_key', '{"key": "a"}', '--key', 'b'], {}, /key is given both/],
  [['run', 'job.js', '--separator', ''], {}, /one character/],
  [['call', '--session', '../up', 'da_key'], {}, /cannot name a session/],
  [['tools', 'da_dance'], {}, /no tool "da_dance"/],
  [['run', 'script.js', '--resume'], {}, /need --rows/],
  [[], { DA_MCP_SCALE: '0.5' }, /DA_MCP_SCALE is "0.5". It must be fit/],
  [['serve', '--headless', '9x9'], {}, /--headless \(DA_MCP_HEADLESS\) is "9x9"/],
  [[], { DA_MCP_DISABLED_TOOLS: 'da_clik' }, /DA_MCP_DISABLED_TOOLS names "da_clik"/],
])('%j with %j is a usage error', ([args, env, message]) => {
  expect(run(args, env)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test('call runs one tool, prints JSON, saves an image and fails on an error', async () => {
  const desktop = await startDesktop();
  const terminal = await openTerminal(desktop);
  const call = (...args) => run(['call', ...args], { ...desktop.env, TMPDIR: desktop.home });
  expect(JSON.parse(call('da_draw_path', '--points', '[[5,5],[9,7]]', '--durationMs=0').stdout).to).toEqual({
    x: 9,
    y: 7,
  });
  expect(call('da_type', '--window', 'Terminal', '--text', '--help').status).toBe(0);
  await expect.poll(terminal.received).toBe('--help');
  expect(await sharp(JSON.parse(call('--scale', '2', 'da_screenshot').stdout).file).metadata()).toMatchObject({
    width: 640,
  });
  expect(call('da_wait_for_window', '--gone', '--title', 'Nothing').stdout).toBe('{"gone":true}\n');
  const failed = call('da_click', '--x', '-9', '--y', '9');
  expect([failed.status, JSON.parse(failed.stdout).code]).toEqual([1, 'OUT_OF_BOUNDS']);
});

test('the binary alone, with no programs and no usable home, reads and captures, and writes nothing beside itself', async () => {
  const desktop = await startDesktop({ windowManager: false });
  await paint(desktop, textAt(40, 40, 'Alone in this folder'));
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  const program = join(cwd, 'da-mcp');
  copyFileSync(BINARY, program);
  const call = (tool) =>
    JSON.parse(
      run(
        ['call', tool],
        { DISPLAY: desktop.env.DISPLAY, PATH: cwd, HOME: '/dev/null', TMPDIR: temporary },
        { cwd, program },
      ).stdout,
    );
  expect(call('da_ocr').elements).toMatchObject([{ text: 'Alone in this folder' }]);
  expect(readFileSync(call('da_screenshot').file).toString('latin1', 1, 4)).toBe('PNG');
  expect(readdirSync(cwd)).toEqual(['da-mcp']);
});
