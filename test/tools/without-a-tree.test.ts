import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBoth } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';

async function openForm() {
  const { desktop, agent } = await startBoth();
  const file = join(desktop.home, 'state.json');
  desktop.open(['/usr/bin/python3', join(import.meta.dirname, '../desktops/tk-form.py'), file]);
  await agent.call('da_wait_for_window', { window: 'Order', timeoutMs: 60_000 });
  const outline = await agent.outlineWith(/select "Month".*checkbox "Urgent"/s);
  return { agent, outline, state: () => expect.poll(() => JSON.parse(readFileSync(file, 'utf8'))) };
}

test('fills in a Tk form by its labels, and a field keeps its ref as it fills', async () => {
  const { agent, outline, state } = await openForm();
  const element = async (action, name, value) => (await agent.call('da_element', { action, name, value })).data;
  expect(await element('set', 'Amount', '250')).toMatchObject({ value: '250', confirmed: true });
  const email = refIn(outline, 'input "Email"');
  await agent.call('da_type', { ref: email, text: 'ada@' });
  await agent.call('da_type', { ref: email, text: 'example.org' });
  expect(await element('set', 'Month', 'November')).toMatchObject({ value: 'November', confirmed: true });
  expect([await element('toggle', 'Urgent', 'true'), await element('toggle', 'Urgent', 'true')]).toMatchObject([
    { by: 'input', confirmed: true },
    { by: 'nothing' },
  ]);
  await state().toMatchObject({ Amount: '250', Email: 'ada@example.org', Month: 'November', Urgent: 'yes' });
  expect((await element('read', 'Email')).ref).toBe(email);
});

test('follows a menu path, and a miss lists that level and closes it', async () => {
  const { agent, state } = await openForm();
  expect((await agent.try('da_menu', { path: ['View', 'Zoom', 'Huge'], timeoutMs: 500 })).text).toMatch(
    /^NOT_FOUND: the menu "View > Zoom" has no "Huge", only "Smaller", "Larger"/,
  );
  expect((await agent.call('da_snapshot')).text).not.toContain('Larger');
  expect((await agent.call('da_menu', { path: ['View', 'Zoom', 'Larger'] })).data.confirmed).toBe(true);
  await state().toMatchObject({ Chosen: 'Zoom > Larger' });
});
