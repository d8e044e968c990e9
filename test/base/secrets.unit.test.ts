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
        expect(masked(secret, `before ${spelling} after`)).toMatch(/^before [\\"]*(\[secret X\]\s*)+…?[\\"]* after$/);
    }),
    { seed: 7, numRuns: 50 },
  );
});

test('leaves text without the secret as it is, and masks only once', async () => {
  await fc.assert(
    fc.property(fc.string(), fc.string(), (before, after) => {
      expect(masked('Tr0ub4dor&3', before + after)).toBe(before + after);
      expect(masked('Tr0ub4dor&3', masked('Tr0ub4dor&3', `${before}Tr0ub4dor&3${after}`))).toBe(
        `${before}[secret X]${after}`,
      );
    }),
    { seed: 7 },
  );
});

test.for([
  ['anna@example.com', 'bob@example.com, anne@example.com, example.com'],
  ['password123', 'Password: 123456'],
  ['password123', 'Password…'],
  ['4539148803436467', '4539148803436468'],
  ['1234', 'x=51234 12,34 12 34'],
  ['secret', 'Secret [secret X]'],
])('with the secret %j, %j stays', ([secret, text]) => {
  expect(masked(secret, text)).toBe(text);
});

test.for([
  ['4539148803436467', 'card 4539 1488-0343 6467.', 'card [secret X].'],
  ['de89 3704 0044', 'DE8937040044', '[secret X]'],
  ['Tr0ub4dor&3<', '<pw>Tr0ub4dor&amp;3&lt;</pw>', '<pw>[secret X]</pw>'],
  ['open sesame 1', '?q=open+sesame%201&a', '?q=[secret X]&a'],
  ['nice-pass-1', 'C:\\nice-pass-1', 'C:\\[secret X]'],
  ['pässwörd', '"p\\u00e4ssw\\u00F6rd"', '"[secret X]"'],
  ['correct-horse-9', '…-horse-9 ok', '…[secret X] ok'],
  ['ab', 'a cab, ab, abab', 'a cab, [secret X], [secret X]'],
  ['$&.*', 'x $&.* y', 'x [secret X] y'],
])('with the secret %j, %j becomes %j', ([secret, text, expected]) => {
  expect(masked(secret, { list: [text], count: 1 })).toEqual({ list: [expected], count: 1 });
});

test('masks a key of many lines, and the longer of two secrets that overlap', () => {
  const key = Array.from({ length: 60 }, (_, line) => btoa(`line ${line} of a key. `.repeat(3))).join('\n');
  expect(masked(key, `a ${key.replaceAll('\n', '\r\n')} b`)).toMatch(/^a (\[secret X\]\s*)+ b$/);
  const both = new Secrets({ DA_MCP_SECRET_A: 'hunter2', DA_MCP_SECRET_B: 'hunter2-and-more' });
  expect(both.mask('hunter2-and-more hunter2')).toBe('[secret B] [secret A]');
});

test.for([
  [{ DA_MCP_APP_FOR_X: 'firefox, chromium' }, 'Chromium', 'Any', true],
  [{ DA_MCP_APP_FOR_X: 'firefox' }, 'org.mozilla.firefox', 'Any', true],
  [{ DA_MCP_APP_FOR_X: 'firefox' }, 'Slack', 'firefox', false],
  [{ DA_MCP_APP_FOR_X: 'firefox' }, '', '', false],
  [{ DA_MCP_TITLE_FOR_X: 'Acme, Inc. (EU)' }, 'a', 'Sign in - ACME, Inc. (EU) - Firefox', true],
  [{ DA_MCP_TITLE_FOR_X: 'Bank' }, 'a', 'Banking chat', false],
  [{ DA_MCP_TITLE_FOR_X: 'bank.example' }, 'a', 'bank.example.test', false],
  [{ DA_MCP_TITLE_FOR_X: 'bank.example' }, 'a', 'my-bank.example', false],
  [{ DA_MCP_TITLE_FOR_X: 'Bank', DA_MCP_APP_FOR_X: 'firefox' }, 'Slack', 'Bank', false],
])('bound by %j, a secret may go to %j titled %j: %j', ([binding, app, title, isAllowed]) => {
  const take = () => new Secrets({ DA_MCP_SECRET_X: 'value', ...binding }).valueOf('x', { app, title });
  if (isAllowed) expect(take()).toBe('value');
  else expect(take).toThrow(/^PERMISSION_DENIED/);
});

test('a binding that names no secret stops start-up', () => {
  expect(() => new Secrets({ DA_MCP_SECRET_BANK: 'a', DA_MCP_APP_FOR_BNAK: 'b' })).toThrow(/BNAK.*are BANK/);
});
