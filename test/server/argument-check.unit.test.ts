import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DaError } from '../../src/base/errors.ts';
import { checkArguments } from '../../src/server/argument-check.ts';
import { TOOLS } from '../../src/tools/list.ts';

const check = (name, args) =>
  checkArguments(
    TOOLS.find((tool) => tool.name === name),
    args,
  );

test.for([
  [
    'da_click',
    { x: ' 1.5', y: '-2', button: 'RIGHT', count: null, modifiers: 'ctrl' },
    { x: 1.5, y: -2, button: 'right', count: 1, modifiers: ['ctrl'] },
  ],
  [
    'da_draw_path',
    { points: '[[1,"2"],[3,4]]' },
    {
      points: [
        [1, 2],
        [3, 4],
      ],
    },
  ],
  [
    'da_screenshot',
    { region: '{"x":0,"y":"1","width":2,"height":3}', format: 'JPG', overwrite: 'False' },
    { region: { y: 1 }, format: 'jpeg', overwrite: false },
  ],
  ['da_type', { text: 42, window: 4_194_316 }, { text: '42', window: '4194316' }],
  ['da_type', { text: ' [1] null ' }, { text: ' [1] null ' }],
  ['da_launch', { argv: ['sleep', 1], env: { N: 1, GONE: null } }, { argv: ['sleep', '1'], env: { N: '1' } }],
])('%s takes %j', ([name, given, meant]) => {
  expect(check(name, given)).toMatchObject(meant);
});

test.for([
  { x: '', y: 1 },
  { x: 'left', y: 1 },
  { x: true, y: 1 },
  { x: [1], y: 1 },
  { x: 'Infinity', y: 1 },
])('da_move_mouse refuses %j', (given) => {
  expect(() => check('da_move_mouse', given)).toThrow(/^INVALID_ARGUMENT: x/);
});

test.for(TOOLS)('any arguments for $name give a value or a short error', async (tool) => {
  const names = fc.constantFrom(...Object.keys(tool.schema.shape), '__proto__', 'constructor');
  await fc.assert(
    fc.property(fc.dictionary(names, fc.oneof(fc.jsonValue(), fc.json())), (given) => {
      try {
        return tool.schema.safeParse(checkArguments(tool, given)).success;
      } catch (error) {
        return error instanceof DaError && error.message.length < 1000;
      }
    }),
  );
});
