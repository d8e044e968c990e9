import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from '../../src/base/errors.ts';
import { Secrets } from '../../src/base/secrets.ts';

const masked = (secret, text) => new Secrets({ DA_MCP_SECRET_X: secret }).mask(text);

test('masks any secret as it is, quoted, in a URL and cut short', async () => {
  const secrets = fc.string({ unit: 'grapheme', minLength: 6, maxLength: 40 }).map((text) => `Kq7w${text}Z`);
  await fc.assert(
    fc.property(secrets, (secret) => {
      for (const spelling of [
        secret,
        JSON.stringify(secret),
        JSON.stringify(JSON.stringify(secret)),
        encodeURIComponent(secret),
        quote(secret, secret.length - 1),
      ])
        expect(masked(secret, `before ${spelling} after`)).toMatch(/^before [\\"]*\[secret X\]…?[\\"]* after$/);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test.for([
  ['correct-horse-9', 'c0rrect - horse-9', '[secret X]'],
  ['correct-horse-9', 'is corect-hovse-9 ok', 'is [secret X] ok'],
  ['password123', 'Password: 123456', 'Password: 123456'],
  ['Tr0ub4dor &3 horse', 'input "r &3 horse" 5,6', 'input "[secret X]" 5,6'],
  ['ab', 'a cab, ab', 'a cab, [secret X]'],
  ['$&.*', 'x $&.* y', 'x [secret X] y'],
])('with the secret %j, %j becomes %j', ([secret, text, expected]) => {
  expect(masked(secret, { list: [text], count: 1 })).toEqual({ list: [expected], count: 1 });
});
