import { expect, test } from 'vitest';
import { Secrets } from '../../src/base/secrets.ts';
import { MAX_PREVIEW_LENGTH } from '../../src/desktop/accessibility.ts';
import { maskingSecrets } from '../../src/safety/privacy/trees.ts';

const window = { id: 1, title: 'Form', area: { x: 0, y: 0, width: 900, height: 900 } };

/** Each spec is a role and a text. An input's text is its value. */
function start(secret, specs) {
  const controls = specs.map(([role, text], place) => ({
    id: String(place),
    role,
    area: { x: 0, y: 10 * place, width: 10, height: 10 },
    ...(role === 'input' ? { name: '', value: text } : { name: text }),
  }));
  const accessibility = {
    read: async () => ({ controls }),
    readAll: async () => ({ parts: controls }),
    inspect: async (_, id) => controls[id],
    search: async (_, isWanted) => controls.filter(({ name }) => isWanted(name)),
  };
  const secrets = new Secrets({ DA_MCP_SECRET_X: secret });
  const engine = maskingSecrets(
    { accessibility, windows: { list: async () => [{ ...window, title: secret }] } },
    secrets,
  );
  return { engine, secrets, controls, tree: engine.accessibility };
}

const textsOf = (parts) => parts.map(({ name, value }) => (value ?? name).replaceAll('[secret X]', '#'));
const each = (role, ...texts) => texts.map((text) => [role, text]);

test.for([
  ['4539148803436467', each('input', '1488', '4539', '1488', '0343', '6467', '12'), '1488|#|#|#|#|12'],
  ['4539148803436467', each('label', 'Card 4539', '1488 0343', '6467 ok'), 'Card #|#|# ok'],
  ['5550100199', each('input', '(555) 010-0199'), '#'],
  ['1234', [...each('button', '1', '2', '3', '4'), ...each('label', '12', '34')], '1|2|3|4|12|34'],
  ['anna@example.com', each('input', 'anna', 'Smith', 'bob@example.com'), 'anna|Smith|bob@example.com'],
])('with the secret %j, %j reads as %j', async ([secret, specs, expected]) => {
  const { tree } = start(secret, specs);
  expect(textsOf((await tree.read(window)).controls).join('|')).toBe(expected);
  expect(textsOf((await tree.readAll(window)).parts).join('|')).toBe(expected);
});

test('one box of a split secret is masked when it is asked for alone', async () => {
  const { tree } = start('482913', each('input', '4', '8', '2', '9', '1', '3', '4'));
  expect(textsOf([await tree.inspect(window, '2'), await tree.inspect(window, '6')])).toEqual(['#', '4']);
});

test('a short secret is masked inside a word only in the field that it was typed into, wherever its window has gone', async () => {
  const { tree, secrets, controls } = start('1234', each('input', 'pin1234', 'order12345'));
  const then = { ...window, area: { ...window.area, y: 50 } };
  secrets.noteTypedField({ window: then, box: { ...controls[0].area, y: 50 } });
  expect(textsOf((await tree.read(window)).controls)).toEqual(['#', 'order12345']);
});

test('neither a cut preview, a search nor a title spells a secret out', async () => {
  const cut = `${'a '.repeat(MAX_PREVIEW_LENGTH / 2 - 4)}Tr0ub4do`;
  const { engine, tree } = start('Tr0ub4dor&3', each('label', cut, 'Tr0ub4dor&3'));
  expect(textsOf((await tree.read(window)).controls)[0]).toMatch(/a #$/);
  expect(await tree.search(window, (name) => name.startsWith('Tr0'), 'Tr0')).toEqual([]);
  expect((await engine.windows.list())[0].title).toBe('[secret X]');
});
