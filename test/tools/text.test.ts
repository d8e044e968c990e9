import { expect, test } from 'vitest';
import { paint, startBoth, textAt } from '../desktops/fixtures.ts';

const button = (x, y, text) =>
  `<rect x="${x}.5" y="${y}.5" width="100" height="30" rx="4" fill="#eee" stroke="#888"/><text x="${x + 50}" y="${y + 21}" text-anchor="middle">${text}</text>`;
const ROWS = ['Ingrid Larsen', 'Javier Moreno', 'Wanda Kowal', 'Umberto Rossi'];
const SCREEN = [
  button(20, 20, 'Save As…'),
  button(140, 20, 'Save'),
  textAt(20, 100, 'Delete:'),
  ...ROWS.map(
    (name, row) => textAt(300, 221 + 36 * row, name) + (row < 3 ? button(1100, 200 + 36 * row, 'Delete') : ''),
  ),
  textAt(20, 500, 'Invoice 20418 comes to $1,250.75 in total'),
  textAt(20, 560, 'Öffnen') + textAt(200, 560, 'Préférences') + textAt(400, 560, 'Größe ändern'),
  textAt(700, 500, 'Quarterly sales') + textAt(700, 519, 'report for Europe'),
].join('');

async function start() {
  const { desktop, agent } = await startBoth({ windowManager: false });
  await paint(desktop, SCREEN);
  return { desktop, agent, find: (text, more) => agent.try('da_find_text', { text, ...more }) };
}

test('a whole label beats part of one', async () => {
  const { desktop, agent, find } = await start();
  expect((await find('save')).data.matches).toMatchObject([{ text: 'Save', kind: 'button' }, { text: 'Save' }]);
  await agent.call('da_click_text', { text: 'save' });
  expect(desktop.pointer()[0]).toSatisfy((x) => x > 140 && x < 240);
  await agent.call('da_click_text', { text: 'SaveAs' });
  expect(desktop.pointer()[0]).toBeLessThan(120);
});

test('equal matches are not guessed among, and index, kind or near choose', async () => {
  const { desktop, agent } = await start();
  const before = desktop.pointer();
  expect((await agent.try('da_click_text', { text: 'Delete' })).text).toMatch(
    /^AMBIGUOUS: 3 places.*0: button "Delete" near "Ingrid Larsen".*index or near/,
  );
  expect(desktop.pointer()).toEqual(before);
  const rowOf = async (choice) =>
    Math.floor(((await agent.call('da_click_text', { text: 'Delete', ...choice })).data.y - 200) / 36);
  expect(await rowOf({ index: 2 })).toBe(2);
  expect(await rowOf({ kind: 'label' })).toBeLessThan(0);
  for (const row of [0, 1, 2]) expect(await rowOf({ near: ROWS[row] })).toBe(row);
  expect((await agent.try('da_click_text', { text: 'Delete', index: 4, timeoutMs: 0 })).text).toMatch(/^NOT_FOUND/);
});

test("a row without the button does not get its neighbour's", async () => {
  const { agent } = await start();
  expect(
    (await agent.try('da_click_text', { text: 'Delete', kind: 'button', near: ROWS[3], timeoutMs: 0 })).text,
  ).toMatch(/^NOT_FOUND.*only in other rows/);
  expect((await agent.try('da_click_text', { text: 'Delete', near: 'Nobody Known', timeoutMs: 0 })).text).toMatch(
    /^NOT_FOUND: "Nobody Known", given as near/,
  );
});

test('a box covers only the matched words, also across two lines', async () => {
  const { find } = await start();
  expect((await find('comes to')).data.bbox).toSatisfy(
    ({ x, width }) => x > 120 && x < 135 && width > 55 && width < 80,
  );
  expect((await find('sales report')).data.bbox.height).toBeGreaterThan(28);
});

test('a different number never matches, and NOT_FOUND lists the nearest', async () => {
  const { find } = await start();
  expect((await find('Invoise 20418', { fuzzy: true })).data.text).toBe('Invoice 20418');
  for (const text of ['Invoice 20419', 'Invoice 2041', '$1,250.76', '$125,075', '250.75']) {
    expect((await find(text, { fuzzy: true })).text).toMatch(/^NOT_FOUND.*nearest texts are "Invoice 20418/);
  }
});

test('accented words are found with English alone, and read exactly with their pack', async () => {
  const { agent, find } = await start();
  for (const text of ['Öffnen', 'Préférences', 'Größe ändern'])
    expect((await find(text)).data.center.y).toSatisfy((y) => y > 545 && y < 565);
  expect((await agent.call('da_ocr', { lang: 'deu' })).text).toContain('"Größe ändern"');
  expect((await find('Größe', { lang: 'eng+deu' })).isError).toBe(false);
});

test('da_ocr lists a region in reading order', async () => {
  const { agent } = await start();
  const { elements } = (await agent.call('da_ocr', { region: { x: 280, y: 190, width: 1000, height: 82 } })).data;
  expect(elements.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'label Ingrid Larsen',
    'button Delete',
    'label Javier Moreno',
    'button Delete',
  ]);
});

test('waits end on the change that they wait for', async () => {
  const { desktop, agent } = await start();
  const patient = { timeoutMs: 600_000, intervalMs: 600_000 };
  const waits = [
    agent.call('da_wait_for_text', { text: 'All done', ...patient }),
    agent.call('da_wait_for_text', { text: 'Invoice', gone: true, ...patient }),
  ];
  expect((await agent.try('da_wait_for_text', { text: 'All done', timeoutMs: 50 })).text).toMatch(/^TIMEOUT.*nearest/);
  await paint(desktop, textAt(600, 300, 'All done'));
  expect((await Promise.all(waits)).map(({ data }) => data)).toMatchObject([{ text: 'All done' }, { gone: true }]);
});
