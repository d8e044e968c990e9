// Programs that are busy, frozen or restless get no input that was meant for what they showed earlier.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { moved } from '../../src/base/geometry.ts';
import { TIMES } from '../../src/desktop/timing.ts';
import { useVirtualClock } from '../memory/clock.ts';
import { field, widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

useVirtualClock();

const DELETE_CEDAR = { text: 'Delete', near: 'Cedar' };

/** A list that reuses its rows. `show` gives it other names. */
function list(tree) {
  const server = startInMemory();
  const window = server.screen.open('Orders', [], { tree });
  const paid = new Set();
  function show(names) {
    window.widgets = names.flatMap((name, slot) => {
      const make = (role, text, x, more) =>
        widget(role, text, x, 20 + 34 * slot, {
          id: `${role} ${slot}`,
          ancestors: [{ id: `${slot}`, kind: 'row' }],
          ...more,
        });
      function payAndSortLast() {
        paid.add(name);
        show([...names.filter((other) => other !== name), name]);
      }
      return [
        make('label', name, 20, { height: 26 }),
        make('checkbox', 'Paid', 200, {
          tag: `pay ${name}`,
          states: paid.has(name) ? ['checked'] : [],
          onPress: payAndSortLast,
        }),
        make('button', 'Delete', 400, { tag: `delete ${name}` }),
      ];
    });
  }
  show(['Alder', 'Birch', 'Cedar']);
  const ask = () => {
    const erase = widget('button', 'Erase', 0, 0, { width: 800, height: 600 });
    server.screen.open('Sure?', [erase], { tree, pid: window.pid, ownerId: window.id, isModal: true });
  };
  return { ...server, window, ask, show, sort: () => show(['Cedar', 'Alder', 'Birch']) };
}

describe.for(['nested', 'none'])('with the tree %s', (tree) => {
  test('a click waits for a busy program, and hits the row where it is then', async () => {
    const { screen, call, sort } = list(tree);
    screen.pendingWork = sort;
    await call('da_click_text', DELETE_CEDAR);
    expect(screen.pressed).toEqual(['delete Cedar']);
  });

  test('a press that a re-sort has overtaken says which row it may have reached', async () => {
    const { screen, call, sort, show } = list(tree);
    const { ref } = (await call('da_element', { action: 'read', name: 'Delete', near: 'Cedar' })).data;
    screen.beforePress = sort;
    for (const [tool, args] of [
      ['da_element', { action: 'press', ref }],
      ['da_click', { ref }],
      ['da_click_text', DELETE_CEDAR],
    ]) {
      show(['Alder', 'Birch', 'Cedar']);
      const { data } = await call(tool, args);
      expect(data.note).toMatch(/^The row of "Birch" took the place of "Cedar"/);
      expect(data.confirmed).not.toBe(true);
    }
  });

  test('a press that deletes its row is confirmed, although the next row takes its place', async () => {
    const { call, show, window } = list(tree);
    window.widgets.find(({ tag }) => tag === 'delete Alder').onPress = () => show(['Birch', 'Cedar']);
    const { data } = await call('da_element', { action: 'press', name: 'Delete', near: 'Alder' });
    expect([data.confirmed, data.note]).toEqual([true, undefined]);
  });

  test('a dialog that a busy program opens takes neither the click nor the key', async () => {
    const { screen, call, ask } = list(tree);
    const { ref } = (await call('da_snapshot')).items.find(({ name }) => name === 'Delete');
    for (const [tool, args] of [
      ['da_click', { ref }],
      ['da_key', { key: 'Enter', window: 'Orders' }],
    ]) {
      screen.pendingWork = ask;
      expect((await call(tool, args)).code).toBe('STALE');
      screen.close(screen.windows[0]);
    }
    expect([screen.pressed, screen.keys]).toEqual([[], []]);
  });

  test('a frozen program is sent no click on a name and no key, but the desktop is', async () => {
    const { screen, call } = list(tree);
    screen.isFrozen = true;
    const refusal = { code: 'TIMEOUT', hasActed: false, text: expect.stringContaining('does not respond') };
    expect(await call('da_click_text', DELETE_CEDAR)).toMatchObject(refusal);
    expect(await call('da_type', { text: 'yes' })).toMatchObject(refusal);
    await call('da_key', { key: 'Alt+Tab' });
    expect(screen.keys).toEqual([['Orders', '<Alt+Tab>']]);
  });

  test('a target that never stands still is not clicked', async () => {
    const { screen, call, window } = list(tree);
    screen[tree === 'none' ? 'afterReading' : 'afterTreeReading'] = () => {
      window.scrollTop = window.scrollTop === 0 ? -34 : 0;
    };
    expect((await call('da_click_text', DELETE_CEDAR)).text).toMatch(/^STALE: the screen keeps changing/);
    expect(screen.pressed).toEqual([]);
  });

  test('a tick is read back in its own row, wherever the list has sorted that to', async () => {
    const { screen, call } = list(tree);
    const { data } = await call('da_element', { action: 'toggle', name: 'Paid', near: 'Alder' });
    expect([data, screen.pressed]).toMatchObject([{ confirmed: true, states: ['checked'] }, ['pay Alder']]);
  });

  test('a program that freezes on a tick is not said to have refused it', async () => {
    const { screen, call } = startInMemory();
    const onPress = () => (screen.isFrozen = true);
    screen.open('Form', [widget('checkbox', 'Backups', 20, 20, { isStuck: true, onPress })], { tree });
    expect((await call('da_element', { action: 'toggle', name: 'Backups' })).text).toMatch(/may still act/);
  });
});

test('a row that is reused just after the tree was read is not pressed', async () => {
  const { screen, call, sort } = list('nested');
  screen.afterTreeReading = sort;
  await call('da_element', { action: 'press', name: 'Delete', near: 'Cedar' });
  expect(screen.pressed).toEqual(['delete Cedar']);
});

test('nothing more is sent once a program has frozen on earlier input', async () => {
  const { screen, call } = startInMemory();
  const window = screen.open('Form', [field('Name', 20, 20)]);
  window.onKey = (key) => (screen.isFrozen ||= key === '\n' || key === 'Enter');
  const steps = [
    { tool: 'da_key', args: { key: 'Enter' } },
    { tool: 'da_click', args: { x: 50, y: 50 } },
  ];
  for (const [tool, args, message] of [
    ['da_type', { text: 'one\nyes' }, 'after 4 of 7 characters'],
    ['da_key', { key: 'Enter', count: 2 }, 'after 1 of 2 presses'],
    ['da_batch', { steps }, 'stopped at step 2'],
  ]) {
    screen.isFrozen = false;
    expect(await call(tool, args)).toMatchObject({
      code: 'TIMEOUT',
      hasActed: true,
      text: expect.stringContaining(message),
    });
  }
  expect(screen.typedInto('Form')).toBe('one\n<Enter><Enter>');
});

test('a frozen program is not said to be at the end of its scrolling', async () => {
  const { screen, call } = list('none');
  screen.isFrozen = true;
  expect((await call('da_scroll', { x: 300, y: 300, dy: 3 })).code).toBe('TIMEOUT');
});

test('a frozen program is not idle, and observing or reading it says that it is frozen', async () => {
  const { screen, call } = list('none');
  screen.isFrozen = true;
  expect((await call('da_wait_for_idle', { quietMs: 1 })).text).toMatch(/^TIMEOUT: .*does not respond/);
  expect((await call('da_click', { x: 5, y: 5, observe: 'changes' })).text).toMatch(/may still act/);
  expect((await call('da_read')).text).toMatch(/Cedar.*does not respond/s);
});

test('a text that is only being drawn anew is not gone', async () => {
  const { screen, call } = startInMemory();
  const status = widget('label', 'Uploading', 20, 20);
  const window = screen.open('Sync', [status], { tree: 'none' });
  screen.afterReading = () => (window.widgets = screen.readings % 2 === 1 ? [] : [status]);
  expect((await call('da_wait_for_text', { text: 'Uploading', gone: true, timeoutMs: 300 })).code).toBe('TIMEOUT');
});

describe('without a tree', () => {
  function form(...widgets) {
    const server = startInMemory();
    const window = server.screen.open('Form', widgets, { tree: 'none' });
    const press = async (name) => (await server.call('da_element', { action: 'press', name })).data;
    return { ...server, window, press };
  }

  test('a press is not confirmed by the button that the pointer has left', async () => {
    const { screen, press } = form(
      widget('button', 'Back', 20, 20, { hasHover: true }),
      widget('button', 'Next', 300, 20),
    );
    screen.pointer = { x: 50, y: 33 };
    expect((await press('Next')).confirmed).toBe(false);
  });

  test('a press is not confirmed by what was changing before it', async () => {
    const clock = widget('label', '10:00', 600, 500);
    const { screen, press } = form(clock, widget('button', 'Next', 20, 20, { onPress: () => (clock.name = '10:02') }));
    screen.afterReading = () => (clock.name = '10:01');
    expect((await press('Next')).confirmed).toBe(false);
  });

  test('a menu that opens between the listing of the windows and the capture is known as a menu', async () => {
    const { screen, call, window } = form(widget('button', 'Next', 20, 20));
    screen.beforeReading = async () => {
      if (screen.popups.length > 0) return;
      window.widgets.push(widget('label', 'Zoom', 310, 210));
      screen.popups = [{ pid: window.pid, area: { x: 300, y: 200, width: 100, height: 60 } }];
    };
    expect((await call('da_snapshot')).text).toContain('menu-item "Zoom"');
  });

  test('a press on a greyed button says so, whatever else changes', async () => {
    const hint = widget('label', 'Ready', 600, 500);
    const onPress = () => (hint.name += '!');
    const { press } = form(
      hint,
      widget('button', 'Back', 20, 20, { onPress }),
      widget('button', 'Next', 300, 20, { isGreyed: true, onPress }),
    );
    expect([await press('Back'), await press('Next')]).toMatchObject([
      { confirmed: true },
      { confirmed: false, note: expect.stringContaining('greyed') },
    ]);
  });

  test('a disabled field does not get another one replaced, and an error says where typed text went', async () => {
    const customer = field('Customer', 100, 20, { value: 'Ada' });
    const { screen, call, window } = form(customer, field('Total', 100, 80, { value: '100', states: ['disabled'] }));
    screen.focus(window, customer);
    const { code } = await call('da_element', { action: 'set', name: 'Total', value: '5' });
    expect([code, customer.value]).toEqual(['DISABLED', 'Ada']);
    expect((await call('da_type', { name: 'Total', text: '7' })).text).toMatch(/"Customer" now holds "Ada7"/);
  });
});

test('the next step says that a page has undone an edit, unless other input came between', async () => {
  const { screen, call } = startInMemory();
  const ancestors = [{ id: 'page', kind: 'page' }];
  const limit = field('Limit', 100, 20, { ancestors });
  const reset = widget('button', 'Reset', 100, 140, { ancestors, onPress: () => (limit.value = '') });
  screen.open('Form', [limit, field('Note', 100, 80, { ancestors }), reset]);
  const set = async (name, value) => (await call('da_element', { action: 'set', name, value })).data.note;
  await set('Limit', '5');
  limit.value = '10';
  expect([await set('Note', 'a'), await set('Note', 'b')]).toEqual([
    expect.stringMatching(/"Limit" was left "5", but it is now "10"/),
    undefined,
  ]);
  await set('Limit', '5');
  await call('da_click_text', { text: 'Reset' });
  expect(await set('Note', 'c')).toBeUndefined();
});

test('without a tree, scroll_into_view finds a name below or above the view, and nothing else scrolls for one', async () => {
  const { screen, call } = startInMemory();
  const entries = Array.from({ length: 24 }, (_, at) => widget('button', `Entry ${at}`, 300, 34 * at));
  const window = screen.open('Log', entries, { tree: 'none' });
  const element = (action, name) => call('da_element', { action, name });
  expect([(await element('press', 'Entry 22')).code, window.scrollTop]).toEqual(['NOT_FOUND', 0]);
  for (const name of ['Entry 22', 'Entry 1']) {
    expect((await element('scroll_into_view', name)).data).toMatchObject({ name, by: 'input', confirmed: true });
    await call('da_click_text', { text: name });
  }
  expect(screen.pressed).toEqual(['Entry 22', 'Entry 1']);
  expect(await element('scroll_into_view', 'Entry 99')).toMatchObject({ code: 'NOT_FOUND', hasActed: true });
});

test('scrolling says so when only something far from the pointer has moved', async () => {
  const { screen, call, window } = list('none');
  screen.pendingWork = () => (window.widgets = window.widgets.map((one) => ({ ...one, box: moved(one.box, 0, 17) })));
  expect((await call('da_scroll', { x: 300, y: 500, dy: 3 })).data.note).toMatch(/may have moved by itself/);
});

test('a drag starts on its row, although the list is sorted while its end is looked for', async () => {
  const { screen, call, sort } = list('none');
  const { items } = await call('da_snapshot');
  const [ref1, ref2] = ['Cedar', 'Birch'].map((text) => items.find(({ name }) => name === text).ref);
  const secondLook = screen.readings + 2;
  screen.beforeReading = async () => {
    if (screen.readings + 1 === secondLook) await sleep(2 * TIMES.freshCheck).then(sort);
  };
  expect((await call('da_drag', { ref1, ref2 })).data).toMatchObject({ from: { y: 33 }, to: { y: 101 } });
});

test('a ref that is out of view is not read in a row that another entry has taken', async () => {
  const { call, sort, window } = list('nested');
  const { ref } = (await call('da_element', { action: 'read', name: 'Paid', near: 'Cedar' })).data;
  window.scrollTop = 200;
  expect((await call('da_element', { action: 'read', ref })).data).toMatchObject({ near: 'Cedar', visible: false });
  sort();
  expect((await call('da_element', { action: 'read', ref })).code).toBe('STALE');
});

test.for(['nested', 'none'])(
  'with the tree %s, a tick that a re-sort has overtaken names the other row',
  async (tree) => {
    for (const [tool, args] of [
      ['da_element', { action: 'toggle', name: 'Paid', near: 'Cedar' }],
      ['da_click_text', { text: 'Paid', near: 'Cedar' }],
    ]) {
      const { screen, call, sort } = list(tree);
      screen.beforePress = sort;
      const { text } = await call(tool, args);
      expect([screen.pressed, text]).toEqual([['pay Birch'], expect.stringContaining('near "Birch" is now checked')]);
    }
  },
);

test("a window that comes over its program's like one during a look does not lend it its texts", async () => {
  const { screen, call } = startInMemory();
  const other = screen.open('Draft', [widget('button', 'Discard', 20, 20)], { tree: 'none' });
  screen.open('Letter', [widget('button', 'Send', 20, 20)], { tree: 'none', pid: other.pid });
  screen.beforeReading = async () => screen.raise(other);
  expect((await call('da_snapshot', { window: 'Letter' })).text).not.toContain('Discard');
});

test('the later pages of a document keep its title, although its window has gone on to another', async () => {
  const { screen, call } = startInMemory({ readOnly: true });
  const window = screen.open('Terms', [widget('label', 'No refunds', 20, 20)], { tree: 'none' });
  await call('da_read');
  Object.assign(window, { title: 'Offers', widgets: [] });
  expect((await call('da_read', { offset: 3 })).text).toMatch(/^"Terms".*\nrefunds/);
});

test('a drag ends on its row, although the list is sorted while its start is checked again', async () => {
  const { screen, call, sort } = list('nested');
  const { items } = await call('da_snapshot');
  const [, ref2, ref1] = items.filter(({ name }) => name === 'Delete').map(({ ref }) => ref);
  const catchUp = screen.catchUp.bind(screen);
  let checks = 0;
  screen.catchUp = async () => {
    if (++checks === 2) await sleep(2 * TIMES.freshCheck);
    if (checks === 3) sort();
    return catchUp();
  };
  expect((await call('da_drag', { ref1, ref2 })).data).toMatchObject({ from: { y: 33 }, to: { y: 101 } });
});
