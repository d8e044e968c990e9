import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { locateColour, paint, startAgent, startBoth, startDesktop, textAt } from '../../desktops/fixtures.ts';

const RED = [255, 0, 0];
const square = (x, y) => `<rect x="${x}" y="${y}" width="40" height="40" fill="red"/>`;

/** A 640x480 monitor to the left of the primary, and lower. */
async function twoMonitors() {
  const { desktop, agent } = await startBoth({ width: 1640, height: 720, windowManager: false });
  desktop.run('xrandr', '--setmonitor', '*main', '1000/260x720/190+640+0', 'screen');
  desktop.run('xrandr', '--setmonitor', 'side', '640/170x480/130+0+100', 'none');
  await paint(desktop, square(620, 200) + textAt(50, 400, 'Only on the side') + textAt(50, 50, 'On no monitor'), {
    width: 1640,
  });
  return { desktop, agent };
}

test('a display is reached although its socket file has been cleaned out of /tmp', async () => {
  const desktop = await startDesktop({ windowManager: false });
  await paint(desktop, textAt(50, 50, 'Still here'));
  rmSync(`/tmp/.X11-unix/X${desktop.env.DISPLAY.slice(1)}`);
  const agent = await startAgent({ env: desktop.env });
  expect((await agent.call('da_ocr')).text).toContain('Still here');
});

test('a monitor left of the primary has negative coordinates', async () => {
  const { desktop, agent } = await twoMonitors();
  const { data } = await agent.call('da_list_displays');
  expect(data.virtualScreen).toEqual({ x: -640, y: 0, width: 1640, height: 720 });
  expect(data.displays).toMatchObject([
    { name: 'main', primary: true },
    { name: 'side', bounds: { x: -640, y: 100, width: 640, height: 480 } },
  ]);
  await agent.call('da_move_mouse', { x: -600.2, y: 300 });
  expect(desktop.pointer()).toEqual([40, 300]);
  expect((await agent.try('da_click', { x: -600, y: 50 })).text).toMatch(/^OUT_OF_BOUNDS/);
  expect((await agent.try('da_screenshot', { displayId: 2 })).text).toMatch(/^DISPLAY_NOT_FOUND.*1 \(side\)/);
});

test('text is searched on every monitor, and nowhere else', async () => {
  const { agent } = await twoMonitors();
  expect((await agent.call('da_find_text', { text: 'Only on the side' })).data.center.x).toBeLessThan(-400);
  expect((await agent.try('da_find_text', { text: 'Only on the side', displayId: 0 })).text).toMatch(/^NOT_FOUND/);
  expect((await agent.try('da_find_text', { text: 'On no monitor' })).text).toMatch(/^NOT_FOUND/);
});

test('a region is stitched across monitors, and black between them', async () => {
  const { agent } = await twoMonitors();
  const { image } = await agent.call('da_screenshot', { region: { x: -100, y: -50, width: 200, height: 350 } });
  expect(await locateColour(image.bytes, RED)).toEqual({
    size: [400, 600],
    // A small region is enlarged, which blurs its edges.
    box: {
      x: expect.closeTo(160, -1),
      y: expect.closeTo(400, -1),
      width: expect.closeTo(80, -1),
      height: expect.closeTo(80, -1),
    },
  });
  expect((await locateColour(image.bytes, [0, 0, 0])).box).toEqual({ x: 0, y: 0, width: 200, height: 200 });
});

test('follows a change of resolution, and refuses a capture from before it', async () => {
  const { desktop, agent } = await startBoth({ width: 1920, height: 1080, windowManager: false });
  const image = /img\S+/.exec((await agent.call('da_screenshot')).text)[0];
  expect((await agent.call('da_list_displays')).data.displays[0].bounds).toMatchObject({ width: 1365, height: 768 });
  desktop.run('xrandr', '--newmode', 'small', '0', '800', '0', '0', '0', '600', '0', '0', '0');
  desktop.run('xrandr', '--addmode', 'screen', 'small');
  desktop.run('xrandr', '--output', 'screen', '--mode', 'small');
  expect((await locateColour((await agent.call('da_screenshot')).image.bytes, RED)).size).toEqual([800, 600]);
  expect((await agent.try('da_click', { x: 5, y: 5, image })).text).toMatch(/^STALE/);
});

test('a call fails when the display dies, and the next works once it is back', async () => {
  // Far from the numbers that other tests get.
  const display = `:${600 + (process.pid % 300)}`;
  const first = await startDesktop({ display });
  const agent = await startAgent({ env: { DISPLAY: display } });
  await agent.call('da_window_list');
  const waiting = agent.try('da_wait_for_window', { title: 'never', timeoutMs: 100_000 });
  await first.stop();
  expect((await waiting).text).toMatch(/^NO_DISPLAY.*DISPLAY/);
  expect((await agent.try('da_screenshot')).text).toMatch(/^NO_DISPLAY.*DISPLAY/);

  const second = await startDesktop({ display, width: 800, height: 600 });
  second.open(['xterm', '-T', 'After the restart']);
  await agent.call('da_wait_for_window', { title: 'After the restart' });
  await agent.call('da_move_mouse', { x: 12, y: 34 });
  expect(second.pointer()).toEqual([12, 34]);
});

test.for([
  ['native', 24],
  ['native', 16],
  ['native', 30],
  ['screenshot-desktop', 24],
])('captures with the %s backend at depth %i', async ([backend, depth]) => {
  const { desktop, agent } = await startBoth({ windowManager: false, depth }, { DA_MCP_SCREENSHOT_BACKEND: backend });
  desktop.run('xsetroot', '-solid', 'red');
  const { image } = await agent.call('da_screenshot', { region: { x: 11, y: 20, width: 101, height: 50 } });
  expect(await locateColour(image.bytes, RED)).toEqual({
    size: [404, 200],
    box: { x: 0, y: 0, width: 404, height: 200 },
  });
});

test('turns to screenshot-desktop where native capture cannot read the pixels', async () => {
  const { agent } = await startBoth({ windowManager: false, depth: 8 });
  expect((await locateColour((await agent.call('da_screenshot')).image.bytes, RED)).size).toEqual([1280, 720]);
  await expect.poll(() => agent.log).toContain('Capturing with screenshot-desktop');
});
