import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { locateColour, paint, scratchFolder, startAgent, startBoth } from '../desktops/fixtures.ts';

const UHD = { width: 3840, height: 2160, windowManager: false };
const FULL_HD = { width: 1920, height: 1080, windowManager: false };
const RED = [255, 0, 0];
const square = (x, y, side = 60) => `<rect x="${x}" y="${y}" width="${side}" height="${side}" fill="red"/>`;
const nameOf = ({ text }) => /img\S+/.exec(text)[0];

test('a 4K screen is shown small, zoomed at full resolution, and clicked exactly from both', async () => {
  const { desktop, agent } = await startBoth(UHD);
  await paint(desktop, square(3000, 2000), UHD);
  const whole = await locateColour((await agent.call('da_screenshot')).image.bytes, RED);
  expect(whole.size).toEqual([1365, 768]);
  await agent.call('da_click', { x: whole.box.x + whole.box.width / 2, y: whole.box.y + whole.box.height / 2 });
  expect(Math.hypot(desktop.pointer()[0] - 3030, desktop.pointer()[1] - 2030)).toBeLessThan(4);

  const zoom = await agent.call('da_screenshot', { region: { x: 1000, y: 700, width: 9999, height: 9999 } });
  const { box } = await locateColour(zoom.image.bytes, RED);
  expect(box).toMatchObject({ width: 60, height: 60 });
  await agent.call('da_click', { x: box.x, y: box.y, image: nameOf(zoom) });
  expect(desktop.pointer()).toEqual([3000, 2000]);
  expect((await agent.try('da_click', { x: 1100, y: 5, image: nameOf(zoom) })).text).toMatch(/^OUT_OF_BOUNDS/);
});

test.for([
  ['1', 1920],
  ['2.5', 768],
])('DA_MCP_SCALE=%s gives a screenshot %i wide', async ([scale, width]) => {
  const { agent } = await startBoth(FULL_HD, { DA_MCP_SCALE: scale });
  expect((await locateColour((await agent.call('da_screenshot')).image.bytes, RED)).size[0]).toBe(width);
});

test('a noisy screen stays within 700 KB', async () => {
  const { desktop, agent } = await startBoth({ width: 1366, height: 768, windowManager: false });
  await sharp(randomBytes(1366 * 768 * 3), { raw: { width: 1366, height: 768, channels: 3 } }).toFile(
    join(desktop.home, 'noise.png'),
  );
  desktop.show(join(desktop.home, 'noise.png'));
  const { image } = await agent.call('da_screenshot');
  expect(image.mimeType).toBe('image/jpeg');
  expect(image.bytes.toString('base64').length).toBeLessThanOrEqual(700_000);
});

test('savePath gets full resolution, inside the roots, and replaces only when asked', async () => {
  const folder = scratchFolder();
  const root = join(folder, 'root');
  mkdirSync(root);
  symlinkSync(folder, join(root, 'way-out'));
  symlinkSync(join(folder, 'target.png'), join(root, 'dangling.png'));
  writeFileSync(join(root, 'mine.png'), 'mine');
  const { agent } = await startBoth(FULL_HD, { DA_MCP_FILE_ROOTS: root });
  const save = async (name, overwrite) =>
    (await agent.try('da_screenshot', { savePath: `${root}/${name}`, overwrite })).text;

  expect(await save('mine.png')).toMatch(/^INVALID_ARGUMENT.*overwrite/);
  expect(readFileSync(join(root, 'mine.png'), 'utf8')).toBe('mine');
  expect(await save('notes.txt')).toMatch(/^INVALID_ARGUMENT.*extension/);
  for (const name of ['../out.png', 'way-out/out.png', '../root2/out.png', 'dangling.png'])
    expect(await save(name, true)).toMatch(/^(PERMISSION_DENIED|NOT_FOUND)/);
  expect(readdirSync(folder)).toEqual(['root']);

  expect(await save('mine.png', true)).toContain('Saved to');
  expect(await save('new.JPG')).toContain('Saved to');
  expect(await sharp(join(root, 'mine.png')).metadata()).toMatchObject({ format: 'png', width: 1920 });
  expect(await sharp(join(root, 'new.JPG')).metadata()).toMatchObject({ format: 'jpeg', width: 1920 });
});

test('without file roots, the tool is announced as read-only and saves nothing, except from a shell', async () => {
  const { desktop, agent } = await startBoth({ windowManager: false });
  const withRoots = await startAgent({ env: { ...desktop.env, DA_MCP_FILE_ROOTS: desktop.home } });
  const listing = async ({ client }) => {
    const { annotations, inputSchema } = (await client.listTools()).tools.find(({ name }) => name === 'da_screenshot');
    return [annotations.readOnlyHint, 'savePath' in inputSchema.properties];
  };
  expect([await listing(agent), await listing(withRoots)]).toEqual([
    [true, false],
    [false, true],
  ]);
  const savePath = join(desktop.home, 'photo.png');
  expect((await agent.try('da_screenshot', { savePath })).text).toMatch(/^DISABLED.*--file-roots/);
  expect(existsSync(savePath)).toBe(false);
  desktop.run(BINARY, 'call', 'da_screenshot', '--savePath', savePath);
  expect(existsSync(savePath)).toBe(true);
});

test('a small region is enlarged, and clicked exactly from there', async () => {
  const { desktop, agent } = await startBoth({ windowManager: false });
  await paint(desktop, square(230, 110, 10));
  const region = { x: 200, y: 100, width: 100, height: 40 };
  const zoom = await agent.call('da_screenshot', { region });
  const { size, box } = await locateColour(zoom.image.bytes, RED);
  expect(size).toEqual([400, 160]);
  await agent.call('da_click', { x: box.x + box.width / 2, y: box.y + box.height / 2, image: nameOf(zoom) });
  expect(desktop.pointer()).toEqual([235, 115]);
  const predicate = { kind: 'diff', baseline: zoom.image.bytes.toString('base64') };
  expect((await agent.try('da_verify_pixels', { predicate, region, timeoutMs: 0 })).text).toMatch(/^TIMEOUT/);
});

test('a colour is counted in physical pixels once it appears', async () => {
  const { desktop, agent } = await startBoth(FULL_HD);
  const predicate = { kind: 'color', rgb: RED, minCount: 3600 };
  expect((await agent.try('da_verify_pixels', { predicate, timeoutMs: 0 })).text).toMatch(/^TIMEOUT.*0 pixels/);
  // With looks this far apart, only the report of a change can end the wait.
  const waiting = agent.call('da_verify_pixels', { predicate, timeoutMs: 600_000, intervalMs: 600_000 });
  await agent.call('da_screenshot');
  await paint(desktop, square(100, 100), FULL_HD);
  expect((await waiting).data).toEqual({ count: 3600 });
});

test.for(['a name', 'a screenshot', 'a JPEG', 'a physical image'])(
  'compares with a baseline given as %s',
  async (form) => {
    const folder = scratchFolder();
    const { desktop, agent } = await startBoth(FULL_HD, { DA_MCP_FILE_ROOTS: folder });
    await paint(desktop, square(900, 900), FULL_HD);
    const savePath = join(folder, 'before.png');
    const before = await agent.call('da_screenshot', { savePath, format: form === 'a JPEG' ? 'jpeg' : 'png' });
    const baseline =
      form === 'a name'
        ? nameOf(before)
        : (form === 'a physical image' ? readFileSync(savePath) : before.image.bytes).toString('base64');
    const compare = (threshold) =>
      agent.try('da_verify_pixels', { predicate: { kind: 'diff', baseline, threshold }, timeoutMs: 0 });
    expect((await compare(0.0001)).text).toMatch(/^TIMEOUT/);
    await paint(desktop, square(900, 900) + square(0, 0, 720), FULL_HD);
    expect((await compare(0.2)).data.fraction).toBeCloseTo(0.25, 2);
  },
);

test('refuses a baseline that is cut short or of another scope', async () => {
  const { agent } = await startBoth({ windowManager: false });
  const [whole, part] = [
    await agent.call('da_screenshot'),
    await agent.call('da_screenshot', { region: { x: 0, y: 0, width: 50, height: 50 } }),
  ];
  const compare = async (baseline, scope) =>
    (await agent.try('da_verify_pixels', { predicate: { kind: 'diff', baseline }, ...scope })).text;
  expect(await compare(whole.image.bytes.subarray(0, 300).toString('base64'))).toMatch(
    /^INVALID_ARGUMENT.*whole image/,
  );
  expect(await compare(part.image.bytes.toString('base64'))).toMatch(/^INVALID_ARGUMENT.*is 200x200/);
  expect(await compare(nameOf(part), { displayId: 0 })).toMatch(/^INVALID_ARGUMENT.*shows only 50x50/);
});
