import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasInserted, holdsExactly, judgeCell } from '../../src/desktop/actions/comparing.ts';
import { useVirtualClock } from '../memory/clock.ts';
import { field, widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

useVirtualClock();

function form(widgets, more) {
  const server = startInMemory();
  return { ...server, window: server.screen.open('Form', widgets, more) };
}

describe.for(['nested', 'none'])('with the tree %s', (tree) => {
  test('set replaces the text, and gives it back', async () => {
    const amount = field('Amount', 100, 20, { value: '100' });
    const { call } = form([amount], { tree });
    expect((await call('da_element', { action: 'set', name: 'Amount', value: '250' })).data).toMatchObject({
      value: '250',
      confirmed: true,
    });
    expect(amount.value).toBe('250');
  });

  test('a change that the program refuses is a failure that has acted', async () => {
    const limit = field('Limit', 100, 20, { value: '10', onValue: () => '10' });
    const { call } = form([limit, widget('checkbox', 'Backups', 100, 80, { isStuck: true })], { tree });
    const replies = [
      await call('da_element', { action: 'set', name: 'Limit', value: '5' }),
      await call('da_element', { action: 'toggle', name: 'Backups', value: 'true' }),
    ];
    expect(replies).toMatchObject([
      { code: 'TIMEOUT', hasActed: true, text: expect.stringContaining('holds "10"') },
      { code: 'TIMEOUT', hasActed: true },
    ]);
  });

  test('a plain text is not typed into, and select does not erase a field', async () => {
    const body = field('Body', 100, 20, { value: 'Greetings' });
    const { screen, call, window } = form([body, widget('label', 'Some advice', 100, 200)], { tree });
    screen.focus(window, body);
    expect((await call('da_type', { name: 'Some advice', text: 'x' })).code).toBe('UNSUPPORTED');
    expect((await call('da_element', { action: 'select', name: 'Body', value: 'Lima' })).code).toBe('UNSUPPORTED');
    expect(body.value).toBe('Greetings');
  });
});

test('a label stands for the field beside or below it', async () => {
  const [city, street] = [field('', 100, 20), field('', 20, 100)];
  const { call } = form([widget('label', 'City:', 20, 26), city, widget('label', 'Street', 20, 80), street]);
  await call('da_element', { action: 'set', name: 'City', value: 'Lima' });
  await call('da_type', { name: 'Street', text: 'Jirón 5' });
  expect([city.value, street.value]).toEqual(['Lima', 'Jirón 5']);
});

test('a password, and a press that nothing answers, are not worded as done', async () => {
  const { call } = form([widget('password', 'PIN', 100, 20, { value: '' }), widget('button', 'Go', 100, 80)]);
  expect((await call('da_element', { action: 'set', name: 'PIN', value: '1234' })).data).toMatchObject({
    confirmed: false,
    note: expect.any(String),
  });
  expect((await call('da_element', { action: 'press', name: 'Go' })).data.confirmed).toBe(false);
});

test('typing says when the field holds something else', async () => {
  const name = field('Name', 100, 20, { onValue: (text) => (text === 'Anna' ? 'Anna Berg' : text) });
  const { screen, call, window } = form([name]);
  screen.focus(window, name);
  expect((await call('da_type', { text: 'An' })).data).toMatchObject({ into: 'Name', confirmed: true });
  expect((await call('da_type', { text: 'na' })).text).toMatch(/^TIMEOUT: .*holds "Anna Berg"/);
});

test("typing stops at the program's own dialog", async () => {
  const { screen, call, window } = form([]);
  window.onKey = (key) => key === '\n' && screen.open('Sure?', [], { pid: window.pid });
  expect(await call('da_type', { text: 'one\nyes' })).toMatchObject({
    code: 'INTERRUPTED',
    text: expect.stringContaining('after 4 of 7'),
  });
  expect(screen.typedInto('Sure?')).toBe('');
});

test('an option is chosen by its whole name', async () => {
  const country = widget('select', 'Country', 100, 20, {
    value: 'Peru',
    options: ['Peru', 'Guinea-Bissau', 'Papua New Guinea'],
  });
  const { call } = form([country]);
  expect(await call('da_element', { action: 'set', name: 'Country', value: 'Guinea' })).toMatchObject({
    code: 'NOT_FOUND',
    hasActed: false,
  });
  await call('da_element', { action: 'select', name: 'Country', value: 'papua new guinea' });
  expect(country.value).toBe('Papua New Guinea');
});

test('scrolling says whether it moved', async () => {
  const { call } = form(Array.from({ length: 20 }, (_, at) => widget('label', `Line ${at} of the text`, 20, 34 * at)));
  const scroll = async () => (await call('da_scroll', { x: 300, y: 300, dy: 5 })).data.moved;
  expect([await scroll(), await scroll()]).toEqual([true, false]);
});

test('a value is compared exactly, apart from how a number is written', () => {
  expect(
    [
      ['2.50', '2.5'],
      ['7', '007'],
      ['Anna Berg', 'Anna'],
      ['12345678901234567000', '12345678901234567890'],
    ].map(([held, wanted]) => holdsExactly(held, wanted)),
  ).toEqual([true, false, false, false]);
  const cells = [
    ['1,200.00', '1200'],
    ['7', '007'],
    ['Anna Berg', 'Anna'],
    ['01/02/27', '2027-01-02'],
    ['3.14', '3.14159'],
    ['4656', '=A1+A2'],
  ];
  expect(cells.map(([shown, wanted]) => judgeCell(shown, undefined, wanted))).toEqual([
    'same',
    'different',
    'different',
    'unknown',
    'unknown',
    'unknown',
  ]);
});

test('typed text is recognised wherever the caret was, and only when nothing else was added', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n'), maxLength: 6 });
  await fc.assert(
    fc.property(text, text, text, text, (head, selected, tail, typed) => {
      fc.pre(typed !== '' && typed !== selected);
      expect(hasInserted(head + selected + tail, head + typed + tail, typed, false)).toBe(true);
      expect(hasInserted(head + selected + tail, `${head}${typed}X${tail}`, typed, false)).toBe(false);
    }),
  );
});

test('a narrow field of which OCR reads only the start is unconfirmed, and not called wrong', async () => {
  const { screen, call } = startInMemory();
  const narrow = field('', 100, 20, { value: '8', hasNoFrame: true, readLength: 1 });
  screen.open('Form', [widget('label', 'Width', 40, 26), narrow], { tree: 'none' });
  const { data } = await call('da_element', { action: 'set', name: 'Width', value: '100' });
  expect([data?.confirmed, narrow.value]).toEqual([false, '100']);
});

test('a button that the step before enables a moment later is pressed, and one that stays disabled is refused', async () => {
  const { screen, call } = startInMemory();
  const save = widget('button', 'Save', 20, 80, { states: ['disabled'] });
  const enableSoon = (value) => {
    setTimeout(() => save.states.pop(), 100);
    return value;
  };
  screen.open('Save As', [field('Name', 20, 20, { onValue: enableSoon }), save]);
  expect((await call('da_element', { action: 'press', name: 'Save' })).code).toBe('DISABLED');
  await call('da_element', { action: 'set', name: 'Name', value: 'notes.txt' });
  await call('da_element', { action: 'press', name: 'Save' });
  expect(screen.pressed).toEqual(['Save']);
});

test('a cell holds a number only if it shows that number, and not merely its digits', () => {
  const confirmed = (wanted, ...shown) => shown.filter((text) => judgeCell(text, undefined, wanted) === 'same');
  expect(confirmed('15', 'Room 15', '1,5', '1/5', '1:5', '(15)', '15%', '$15.00', '15 €')).toEqual(['$15.00', '15 €']);
  expect(confirmed('-1200', '-$1,200.00', '-1 200', '1,200', '-12,00')).toEqual(['-$1,200.00', '-1 200']);
});

test('text is not typed into a button, which a space or a line end would press', async () => {
  const { screen, call } = form([field('', 20, 20), widget('button', 'Search', 300, 20)]);
  const { code } = await call('da_type', { name: 'Search', text: 'red shoes' });
  expect([code, screen.keys]).toEqual(['UNSUPPORTED', []]);
});
