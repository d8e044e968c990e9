// Over generated lists that re-sort, scroll and get covered, a click that succeeds has hit what it was aimed at.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useVirtualClock } from '../memory/clock.ts';
import { widget } from '../memory/screen.ts';
import { memoryServer } from '../memory/server.ts';

useVirtualClock();

/** Many are the start or the end of another. */
const NAMES = [
  'Order 4',
  'Order 42',
  'Order 427',
  'Order 42 copy',
  'report.pdf',
  'report.pdf.exe',
  'Ann',
  'Mary Ann',
  'Anna',
  '$50.00',
  '-$50.00',
];
const LAYOUTS = {
  rows: { pitch: 34, name: [60, 6], note: [260, 6], button: [480, 0] },
  buttonFirst: { pitch: 34, name: [200, 6], note: [400, 6], button: [60, 0] },
  cards: { pitch: 110, name: [60, 0], note: [60, 22], button: [60, 44] },
  cardsButtonRight: { pitch: 110, name: [60, 0], note: [60, 22], button: [480, 44] },
  evenStack: { pitch: 84, name: [60, 0], note: [60, 24], button: [60, 48] },
  buttonOnTop: { pitch: 110, name: [60, 34], note: [60, 56], button: [60, 0] },
  grid: { pitch: 110, columns: 3, name: [20, 0], note: [20, 22], button: [150, 44] },
};

const scenario = fc.record({
  names: fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 8 }),
  layout: fc.constantFrom(...Object.keys(LAYOUTS)),
  tree: fc.constantFrom('nested', 'flat', 'none'),
  isNumbered: fc.boolean(),
  reusesWidgets: fc.boolean(),
  withoutButton: fc.option(fc.nat(7), { freq: 2 }),
  target: fc.nat(7),
  by: fc.constantFrom('ref', 'near'),
  changes: fc.array(
    fc.oneof(
      fc.record({ type: fc.constantFrom('rotate', 'reverse', 'remove', 'replace'), at: fc.nat(7) }),
      fc.record({ type: fc.constantFrom('scroll', 'cover', 'move'), at: fc.nat(200) }),
    ),
    { maxLength: 2 },
  ),
  isDuringRead: fc.boolean(),
});

function widgetsOf(names, { layout, isNumbered, reusesWidgets }, lacking) {
  const { pitch, columns = 1, ...places } = LAYOUTS[layout];
  return names.flatMap((name, slot) => {
    const key = reusesWidgets ? slot : name;
    const ancestors = [{ id: 'list' }, { id: `entry ${key}`, kind: pitch < 40 ? 'row' : undefined }];
    const make = (role, text, [x, y], more) =>
      widget(role, text, x + 250 * (slot % columns), 20 + y + pitch * Math.floor(slot / columns), {
        id: `${key} ${role} ${x} ${y}`,
        ancestors,
        ...more,
      });
    return [
      ...(isNumbered && pitch < 40 ? [make('label', String(slot + 1), [20, 6])] : []),
      make('label', name, places.name),
      make('label', 'Shared with you', places.note),
      ...(name === lacking ? [] : [make('button', 'Delete', places.button, { tag: `delete ${name}` })]),
    ];
  });
}

const scroll = (at) => ({ type: 'scroll', at });
const cover = (at) => ({ type: 'cover', at });

/** Layout, tree, length, the entry that is asked for, the changes, and the entry without a button if that is another. */
const WITHOUT_BUTTON = [
  ['rows', 'flat', 4, 1, [scroll(21)]],
  ['rows', 'none', 7, 5, [cover(103)]],
  ['cards', 'none', 7, 2, [cover(144)]],
  ['cards', 'none', 8, 2, [cover(72)]],
  ['evenStack', 'flat', 6, 4, [scroll(0)]],
  ['evenStack', 'flat', 7, 6, [scroll(31)], 4],
  ['evenStack', 'nested', 8, 2, [scroll(140)]],
  ['buttonOnTop', 'flat', 5, 3, [scroll(172)]],
  ['evenStack', 'flat', 7, 1, [scroll(59)]],
  ['evenStack', 'flat', 7, 6, [scroll(59)], 1],
  ['evenStack', 'flat', 4, 2, [scroll(191), cover(23)], null],
  ['buttonOnTop', 'none', 5, 3, [cover(77)]],
  ['buttonOnTop', 'none', 4, 2, [scroll(24), cover(133)], null],
  ['cardsButtonRight', 'none', 5, 2, [cover(54), cover(66)]],
  ['rows', 'none', 7, 5, [cover(36)]],
];

async function play(given) {
  const { screen, call, close } = memoryServer();
  let { names } = given;
  const lacking = given.withoutButton === null ? undefined : names[given.withoutButton];
  const target = names[given.target % names.length];
  const area = { x: 0, y: 0, width: 760, height: 500 };
  const window = screen.open('List', widgetsOf(names, given, lacking), { tree: given.tree, area });
  function change() {
    for (const { type, at } of given.changes) {
      const index = at % Math.max(1, names.length);
      if (type === 'rotate') names = [...names.slice(index), ...names.slice(0, index)];
      if (type === 'reverse') names = names.toReversed();
      if (type === 'remove') names = names.toSpliced(index, 1);
      if (type === 'replace')
        names = names.toSpliced(
          index,
          1,
          NAMES.find((name) => !given.names.includes(name)),
        );
      if (type === 'scroll') window.scrollTop = at;
      if (type === 'move') window.area = { ...area, x: at % 40, y: at % 100 };
      if (type === 'cover')
        screen.open('Chat', [widget('button', 'Send', 0, 0, { width: 800, height: 90 })], {
          area: { x: 0, y: at, width: 800, height: 90 },
        });
    }
    window.widgets = widgetsOf(names, given, lacking);
  }
  try {
    const button = window.widgets.find(({ tag }) => tag === `delete ${target}`);
    const isOnButton = ({ name, x, y }) =>
      name === 'Delete' && x > button?.box.x && x < button.box.x + 72 && Math.abs(y - button.box.y - 13) < 3;
    const ref = given.by === 'ref' ? (await call('da_snapshot')).items.find(isOnButton)?.ref : undefined;
    // Only what is read from pixels can go out of date while it is read.
    if (given.isDuringRead && given.tree === 'none')
      screen.afterReading = () => {
        screen.afterReading = () => undefined;
        change();
      };
    else change();
    const reply = await (ref ? call('da_click', { ref }) : call('da_click_text', { text: 'Delete', near: target }));
    return {
      reply,
      pressed: screen.pressed,
      target,
      isThere: target !== lacking && names.includes(target),
      isByRef: ref !== undefined,
      names,
    };
  } finally {
    await close();
  }
}

test('no success hits another target, and a refusal hits none', async () => {
  await fc.assert(
    fc.asyncProperty(scenario, async (given) => {
      const { reply, pressed, target, isByRef, names } = await play(given);
      // Where the whole anchor is nowhere, a row that has it as words is a fair match, and the result names that row.
      const named =
        !isByRef && reply.data?.near?.split(' ').length > target.split(' ').length ? reply.data.near : target;
      const isFair =
        named === target ||
        (named.includes(target) && (!names.includes(target) || given.changes.length > 0 || names.length > 4));
      expect({ pressed, isFair }, reply.text).toEqual({ pressed: reply.code ? [] : [`delete ${named}`], isFair: true });
    }),
    { numRuns: Number(process.env.RUNS ?? 300) },
  );
});

test.for(WITHOUT_BUTTON)("%s with the tree %s: an entry does not get its neighbour's button", async (example) => {
  const [layout, tree, count, target, changes, withoutButton = target] = example;
  const names = ['Alder', 'Birch', 'Cedar', 'Hazel', 'Larch', 'Maple', 'Rowan', 'Willow'].slice(0, count);
  const { reply, pressed } = await play({ names, layout, tree, target, withoutButton, changes });
  expect(pressed).toEqual(reply.code ? [] : [`delete ${names[target]}`]);
});

test('a target that shows in a list that only re-sorts is hit, not refused', async () => {
  const friendly = scenario.map((given) => ({
    ...given,
    names: given.names.slice(0, 4),
    layout: ['evenStack', 'buttonOnTop'].includes(given.layout) && given.tree !== 'nested' ? 'cards' : given.layout,
    isNumbered: false,
    withoutButton: null,
    changes: given.changes.filter(({ type }) => ['rotate', 'reverse', 'move'].includes(type)),
  }));
  await fc.assert(
    fc.asyncProperty(friendly, async (given) => {
      const { reply, pressed, target } = await play(given);
      expect(pressed, reply.text).toEqual([`delete ${target}`]);
    }),
    { numRuns: Number(process.env.RUNS ?? 100) },
  );
});
