// Real programs that move, block and freeze. What they report having received is compared with what the call said.
import { describe, expect, test } from 'vitest';
import { startBoth } from '../desktops/fixtures.ts';
import { startHard } from '../desktops/hard.ts';
import { openLedger } from '../desktops/ledger.ts';
import { until } from '../desktops/processes.ts';

const DELETE_CEDAR = { text: 'Delete', near: 'Cedar' };

/** Clicks a button after which the program blocks, and ends once it does. */
async function block({ agent, witness }, text) {
  witness.forget();
  await agent.call('da_click_text', { text });
  await until('the program to block', () => witness.events('blocked').length);
}

describe.for(['gtk by tree', 'gtk by pixels'])('%s', (kind) => {
  test('a click on a list that is being sorted waits, and hits its row', async () => {
    const hard = await startHard(kind, { blockMs: 2000 });
    await block(hard, 'Sort');
    await hard.agent.call('da_click_text', DELETE_CEDAR);
    await expect.poll(hard.did).toEqual(['delete Cedar']);
  });

  test('a blocked program is idle only once it has resumed', async () => {
    const hard = await startHard(kind, { blockMs: 2000 });
    await block(hard, 'Sort');
    await hard.agent.call('da_wait_for_idle', { timeoutMs: 30_000 });
    expect(hard.witness.events('resumed')).toHaveLength(1);
  });

  test('a dialog that opens after a block takes no input that was meant for its window', async () => {
    const hard = await startHard(kind, { blockMs: 600 });
    const { agent, did } = hard;
    const { ref } = (await agent.call('da_element', { action: 'read', name: 'Delete', near: 'Cedar' })).data;
    for (const [tool, args] of [
      ['da_click', { ref }],
      ['da_element', { action: 'press', ref }],
      ['da_key', { key: 'Enter', window: 'Orders' }],
    ]) {
      await block(hard, 'Ask');
      expect([(await agent.try(tool, args)).text, did()]).toEqual([expect.stringMatching(/^(STALE|TIMEOUT)/), []]);
      await agent.call('da_window_manage', { window: 'Erase all?', action: 'close', timeoutMs: 30_000 });
    }
  });

  test('a batch presses no point while the program is busy with the step before', async () => {
    const { agent, did, witness } = await startHard(kind, { blockMs: 8000 });
    const { center } = (await agent.call('da_find_text', DELETE_CEDAR)).data;
    const steps = [
      { tool: 'da_click_text', args: { text: 'Ask' } },
      { tool: 'da_click', args: center },
    ];
    expect((await agent.try('da_batch', { steps })).text).toMatch(/^TIMEOUT: the batch stopped at step 2/);
    await until('the program to resume', () => witness.events('resumed').length);
    expect(did()).toEqual([]);
  });

  test('a stopped program finds no input waiting when it goes on', async () => {
    const { agent, did, witness } = await startHard(kind);
    await agent.call('da_element', { action: 'focus', name: 'Note' });
    witness.process.kill('SIGSTOP');
    const replies = [
      await agent.try('da_element', { action: 'toggle', name: 'Paid', near: 'Cedar' }),
      await agent.try('da_type', { text: 'yes' }),
    ];
    witness.process.kill('SIGCONT');
    for (const { text } of replies) expect(text).toMatch(/^TIMEOUT: "Orders" does not respond/);
    await agent.call('da_click_text', DELETE_CEDAR);
    await expect.poll(did).toEqual(['delete Cedar']);
    expect(witness.text()).toBe('');
  });

  test('a tick that sorts its row to the end is confirmed there', async () => {
    const { agent, did } = await startHard(kind, { sortsDoneLast: true });
    const { data } = await agent.call('da_element', { action: 'toggle', name: 'Paid', near: 'Birch' });
    expect([data.confirmed, did()]).toEqual([true, ['tick Birch']]);
  });
});

test.for(['gtk by tree', 'gtk by pixels', 'chromium by tree', 'chromium by pixels'])(
  '%s: a row that a growing banner pushes along is hit or refused',
  async (kind) => {
    const { agent, did } = await startHard(kind, { slidePixelsPerSecond: 250 });
    const hits = [];
    for (let turn = 0; turn < 5; turn++)
      if (!(await agent.try('da_click_text', DELETE_CEDAR)).isError) hits.push('delete Cedar');
    await expect.poll(did).toEqual(hits);
  },
);

test.for(['chromium by tree', 'chromium by pixels'])(
  '%s: a list that keeps giving its rows to other entries is hit, refused or doubted',
  async (kind) => {
    const { agent, did } = await startHard(kind, { rotateMs: 300 });
    const claims = [];
    for (let turn = 0; turn < 40; turn++) {
      const call =
        turn % 2 ? ['da_click_text', DELETE_CEDAR] : ['da_element', { action: 'press', name: 'Delete', near: 'Cedar' }];
      const { isError, data } = await agent.try(...call);
      if (!isError) claims.push(data.note?.includes('took the place') ? expect.any(String) : 'delete Cedar');
    }
    expect(claims).toContain('delete Cedar');
    await expect.poll(did).toEqual(claims);
  },
);

test('what Tk has disabled is not worded as done, and costs no other field its text', async () => {
  const { agent, did } = await startHard('tk by pixels');
  const confirmed = async (tool, args) => (await agent.call(tool, args)).data.confirmed;
  expect(await confirmed('da_menu', { path: ['File', 'Publish'] })).toBe(false);
  expect(await confirmed('da_menu', { path: ['File', 'Export'] })).toBe(true);
  await agent.call('da_click_text', { text: 'Refresh' });
  expect(await confirmed('da_element', { action: 'press', name: 'Submit' })).toBe(false);
  expect((await agent.try('da_element', { action: 'set', name: 'Total', value: '5' })).text).toMatch(/^DISABLED/);
  expect(did()).toEqual(['export', 'refresh']);
  expect((await agent.try('da_type', { name: 'Total', text: '7' })).text).toMatch(/"Customer" now holds "Ada7"/);
});

test('the step after an edit says that the page has undone it', async () => {
  const { agent } = await startHard('chromium by tree', { revertMs: 3000 });
  const element = async (action, name, value) => (await agent.call('da_element', { action, name, value })).data;
  await element('set', 'Limit', '5');
  await until('the page to undo it', async () => (await element('read', 'Limit')).value === '10');
  expect((await element('set', 'Note', 'Soon')).note).toMatch(/"Limit" was left "5", but it is now "10"/);
});

test('a row far down a list without a tree is scrolled into view by its name', async () => {
  const { desktop, agent } = await startBoth();
  await openLedger(
    desktop,
    Array.from({ length: 90 }, (_, at) => [`Order ${4100 + at}`, 'Lima', '12.50']),
  );
  await agent.outlineWith('Order 4100');
  await agent.call('da_element', { action: 'scroll_into_view', name: 'Order 4172' });
  expect((await agent.call('da_snapshot')).text).toContain('Order 4172');
});
