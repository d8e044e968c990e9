import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { paint, startAgent, startBoth, startDesktop, textAt } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';
import { childrenOf } from '../desktops/processes.ts';
import { openWindow } from './window.ts';

const CARD = '4539148803436467';
const env = { DA_MCP_SECRET_CARD: CARD, DA_MCP_SECRET_LOGIN: 'anna@example.com' };

/** Whether a part of a picture has more than one colour. */
async function showsAnything({ image }, part) {
  const pixels = await sharp(image.bytes).extract(part).greyscale().raw().toBuffer();
  return Math.max(...pixels) - Math.min(...pixels) > 16;
}

test('a secret that only pixels show is hidden in text, searches and pictures, and its neighbours are not', async () => {
  const { desktop, agent } = await startBoth({ windowManager: false }, env);
  const groups = CARD.match(/.{4}/g).map((group, place) => textAt(100 + 80 * place, 100, group));
  await paint(desktop, groups.join('') + textAt(100, 200, 'anna@example.com') + textAt(100, 300, 'bob@example.com'));
  const { text } = await agent.call('da_ocr');
  expect(text).toMatch(/\[secret CARD\].*\[secret LOGIN\].*bob@example.com/s);
  expect(text).not.toMatch(/4539|1488|0343|6467|anna/);
  expect((await agent.try('da_find_text', { text: '1488' })).text).toMatch(/^NOT_FOUND/);

  const picture = await agent.call('da_screenshot', { format: 'png' });
  const shows = (left, y) => showsAnything(picture, { left, top: y - 10, width: 36, height: 10 });
  const shown = await Promise.all([shows(100, 100), shows(340, 100), shows(100, 200), shows(100, 300)]);
  expect(shown).toEqual([false, false, false, true]);
  const sliver = await agent.call('da_screenshot', { region: { x: 102, y: 90, width: 20, height: 10 } });
  expect(await showsAnything(sliver, { left: 0, top: 0, width: 80, height: 40 })).toBe(false);
});

test('a field that cuts a secret short is hidden until it holds something else', async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const agent = await startAgent({ env: { ...desktop.env, ...env, DA_MCP_TITLE_FOR_LOGIN: 'Mail' } });
  const shop = await openWindow(desktop, 'Shop', 'Pay');
  shop.run('field.set_max_length(5)');
  const ref = refIn(await agent.outlineWith('"Entry"'), '"Entry"');
  expect((await agent.try('da_type', { ref, secret: 'LOGIN' })).text).toMatch(/^PERMISSION_DENIED.*"Mail"/);
  expect((await agent.try('da_type', { ref, text: '[secret CARD]' })).text).toMatch(/^INVALID_ARGUMENT/);
  await agent.try('da_type', { ref, secret: 'CARD' });
  await expect.poll(() => shop.input().findLast((line) => line.startsWith('text'))).toBe('text 45391');

  const field = { left: 105, top: 128, width: 100, height: 20 };
  for (const [tool, args] of [['da_element', { action: 'read', ref }], ['da_snapshot'], ['da_ocr']])
    expect((await agent.call(tool, args)).text).toMatch(/^(?!.*4539).*\[secret CARD\]/s);
  expect(await showsAnything(await agent.call('da_screenshot'), field)).toBe(false);
  await agent.call('da_element', { action: 'set', ref, value: 'Hello' });
  await expect.poll(async () => showsAnything(await agent.call('da_screenshot'), field)).toBe(true);
});

test('without a tree, the place where a secret appeared is hidden although it shows too little to be known', async () => {
  const { desktop, agent } = await startBoth({}, env);
  const shop = await openWindow(desktop, 'Shop', 'Pay');
  shop.run('field.set_max_length(4)');
  await agent.call('da_wait_for_text', { text: 'Reveal' });
  await agent.call('da_type', { window: 'Pay', secret: 'CARD' });
  await expect.poll(shop.input).toContain('text 4539');
  expect((await agent.call('da_ocr')).text).not.toContain('4539');
  const digits = { left: 112, top: 133, width: 28, height: 8 };
  expect(await showsAnything(await agent.call('da_screenshot'), digits)).toBe(false);
  shop.run('field.set_max_length(0); field.set_text("Thank you")');
  await expect.poll(async () => showsAnything(await agent.call('da_screenshot'), digits)).toBe(true);
});

test("no child has a secret or the client's variables", async () => {
  const { agent } = await startBoth({ windowManager: false }, { ...env, ELECTRON_RUN_AS_NODE: '1', KEPT: 'yes' });
  const script = 'echo "$KEPT,$ELECTRON_RUN_AS_NODE,$DA_MCP_SECRET_CARD"';
  expect((await agent.call('da_launch', { argv: ['sh', '-c', script], timeoutMs: 20_000 })).data.output).toBe(
    'yes,,\n',
  );
  await agent.call('da_launch', { argv: ['sleep', '60'], detached: false });
  const environments = childrenOf(agent.pid).map((pid) => readFileSync(`/proc/${pid}/environ`, 'utf8'));
  expect(environments.length).toBeGreaterThan(1);
  expect(environments.join()).not.toContain(CARD);
});
