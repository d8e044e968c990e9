import { expect, test } from 'vitest';
import { openChromium, pageWith } from '../desktops/browsers.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { openLedger } from '../desktops/ledger.ts';
import { refIn } from '../desktops/outline.ts';

test('reads a whole page from its tree, in pages that fit together, and never a password', async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const agent = await startAgent({ env: desktop.env });
  const rows = Array.from({ length: 500 }, (_, row) => [`INV-${row}`, '請求書'.repeat(8), '-3.50']);
  const table = `<table>${rows.map((cells) => `<tr><th>${cells.join('<td>')}`).join('')}</table>`;
  const top =
    '<h1>Dues</h1><p>Pay <strong>soon</strong>, <a href="#">here</a>.<p><input type="password" aria-label="PIN" value="swordfish">';
  openChromium(desktop, pageWith(desktop, `${top}<p><textarea aria-label="Notes">a\n  b</textarea>${table}`));
  const outline = await agent.outlineWith(/input "Notes"/);

  const first = (await agent.call('da_read', { window: 'Sample' })).text;
  const offset = Number(/Continue with offset (\d+)\.$/.exec(first)[1]);
  const second = (await agent.call('da_read', { window: 'Sample', offset })).text;
  expect(Buffer.byteLength(first)).toBeLessThan(30_000);
  const lines = [...first.split('\n').slice(1, -1), ...second.split('\n').slice(1)];
  expect(lines.slice(0, 6)).toEqual(['# Dues', 'Pay soon, here.', '[PIN: (password)]', 'Notes:', 'a', '  b']);
  expect(lines.filter((line) => line.includes('INV'))).toEqual(rows.map((cells) => `| ${cells.join(' | ')} |`));

  const ref = refIn(outline, 'input "Notes"');
  expect((await agent.call('da_read', { ref })).text).toBe(`${ref}:\nNotes:\na\n  b`);
  expect((await agent.try('da_read', { ref, offset: 999 })).text).toMatch(/^INVALID_ARGUMENT: .* only 12 characters/);
  expect((await agent.try('da_read', { ref, window: 'Sample' })).text).toMatch(/^INVALID_ARGUMENT/);
});

test('reads a list without a tree by scrolling, keeps its repeats, and puts it back', async () => {
  const desktop = await startDesktop();
  const rows = Array.from({ length: 50 }, (_, row) =>
    row >= 20 && row < 26 ? ['Tea', 'Cork'] : [`Order ${100 + row}`, 'Bergen'],
  );
  const [agent, onlooker] = await Promise.all(
    [{}, { DA_MCP_READ_ONLY: 'on' }].map((env) => startAgent({ env: { ...desktop.env, ...env } })),
  );
  // Over the bare desktop, the wheel would switch workspaces.
  expect((await agent.call('da_read')).text).toContain('Only what is in view');
  const ledger = await openLedger(desktop, rows, 10);
  await agent.call('da_wait_for_text', { text: 'Order 112', timeoutMs: 60_000 });
  const pointer = desktop.pointer();

  const seen = (await onlooker.call('da_read', { window: 'Ledger' })).text;
  expect(seen).toMatch(/Order 110.*Only what is in view/s);
  expect(ledger.events('scrolled')).toEqual([]);

  const { text } = await agent.call('da_read', { window: 'Ledger' });
  expect(text).toMatch(/^"Ledger" \(ocr\):/);
  expect(text.split('\n').filter((line) => /Order|Tea/.test(line))).toEqual(
    rows.map((cells) => `| ${cells.join(' | ')} |`),
  );
  await expect.poll(() => ledger.events('scrolled').at(-1)?.row).toBe(10);
  expect(desktop.pointer()).toEqual(pointer);
});
