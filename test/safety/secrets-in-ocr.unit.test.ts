import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../../src/base/secrets.ts';
import { maskElements } from '../../src/safety/privacy/reading.ts';

const box = { x: 0, y: 0, width: 10, height: 10 };
const wordsOf = (text) => text.split(' ').map((word) => ({ text: word, box }));

/** A text in angle brackets is a field, and one after a bar is another reading. */
function elementOf(spec) {
  const readings = spec.replace(/^<|>$/g, '').split('|');
  return { kind: spec.startsWith('<') ? 'input' : 'label', text: readings[0], box, readings: readings.map(wordsOf) };
}

function read(secret, specs, wasTyped = false) {
  const secrets = new Secrets({ DA_MCP_SECRET_X: secret });
  if (wasTyped) secrets.noteTypedField({ window: { id: 1, title: '', area: box }, box });
  return maskElements(specs.map(elementOf), secrets).map(({ text, readings }) => {
    expect(readings[0].map((word) => word.text).join(' ')).toBe(text);
    return text.replaceAll('[secret X]', '#');
  });
}

test.for([
  ['correct-horse-9', ['c0rrect - horse-9'], ['#']],
  ['correct-horse-9', ['is corect-hovse-9 ok'], ['is # ok']],
  ['Tr0ub4dor&3-horse', ['pw: TrOub4d', 'or&3-horse', 'Next'], ['pw: #', '#', 'Next']],
  ['Tr0ub4dor&3-horse', ['<dor&3-hor>'], ['#']],
  ['Tr0ub4dor&3-horse', ['xq zz|Tr0ub4dor&3-horse'], ['#']],
  ['4539148803436467', ['Card', '4539', '1488', 'O343', '6461', 'Pay'], ['Card', '#', '#', '#', '#', 'Pay']],
  ['482913', ['<4>', '<8>', '<2>', '<9>', '<1>', '<3>'], ['#', '#', '#', '#', '#', '#']],
  ['Tr0ub4dor&3-horse', ['Field TrOubsdor6zField', 'PW=Tr0ub4dor&3-hovse;x'], ['Field #', 'PW=#;x']],
  ['sk_live_51Hx9aQ2eZvKYlo2', ['Key sk live 51Hx', 'Save'], ['Key #', 'Save']],
  ['correct horse battery staple', ['<correct horse>', 'Field'], ['#', 'Field']],
  ['482913', ['code 492913 ok'], ['code # ok']],
  ['Password1', ['is Passw0rdl'], ['is #']],
  ['5081', ['PIN SO81'], ['PIN #']],
  ['anna@example.com', ['To: arna@exarnple.com'], ['To: #']],
])('with the secret %j, %j reads as %j', ([secret, specs, expected]) => {
  expect(read(secret, specs)).toEqual(expected);
});

test.for([
  ['anna@example.com', ['admin = bob@example.com', '<carol@example.com>', 'example.com']],
  ['password123', ['Password:', 'Forgot password', '<pass>', 'Password', 'OK', 'Passwords']],
  ['Tr0ub4dor&3-horse', ['The horse is in trouble']],
  ['4539148803436467', ['Order 453915', 'Phone 4539 0021 77']],
  ['Password1', ['Password', 'Login', 'PASSWORD', 'Password*', 'Forgot password?']],
  ['1234', ['1', '2', '3', '4', 'Total 12.34', '<123>']],
  ['12345678', ['1', '2', '3', '4', '5', '6', '7', '8']],
])('with the secret %j, %j stays', ([secret, specs]) => {
  expect(read(secret, specs)).toEqual(specs.map((spec) => elementOf(spec).text));
});

test('the field that a secret was typed into is masked when it shows a short piece of it', () => {
  expect(read('4539148803436467', ['<6467>'], true)).toEqual(['#']);
  expect(read('4539148803436467', ['<2970>'], true)).toEqual(['2970']);
  expect(read('4539148803436467', ['<6467>'])).toEqual(['6467']);
});

test('no four characters of a secret get through two slips', async () => {
  const letters = fc.constantFrom(...'acdefghjkmnpqrtuvwxy34679');
  const slip = fc.tuple(fc.nat(13), fc.oneof(letters, fc.constant(''), fc.constant(' ')));
  await fc.assert(
    fc.property(fc.string({ unit: letters, minLength: 16, maxLength: 30 }), slip, slip, (secret, first, second) => {
      const misread = [first, second].reduce(
        (text, [at, other]) => text.slice(0, at) + other + text.slice(at + 1),
        secret,
      );
      expect(read(secret, [`KEY ${misread.trim().replace(/ +/g, ' ')} OK`])[0]).not.toMatch(/[a-z\d]{4}/);
    }),
    { seed: 3, numRuns: 30 },
  );
});

test("a field's label and the text of its lines are masked with the lines themselves", () => {
  const field = { type: 'multiline', frame: box, label: { text: 'Key TrOub4dor&3', box } };
  const area = { kind: 'input', text: 'Dear Al\nTrOub4dov&3', box, readings: [], field };
  const elements = [area, elementOf('Dear Al'), elementOf('TrOub4dov&3')];
  const [masked] = maskElements(elements, new Secrets({ DA_MCP_SECRET_X: 'Tr0ub4dor&3' }));
  expect([masked.text, masked.field.label.text]).toEqual(['Dear Al\n[secret X]', 'Key [secret X]']);
});
