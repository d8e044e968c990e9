import { test } from 'vitest';
import which from 'which';

/**
 * The `test` function for tests that need a program which the set-up cannot always install. Without the program they
 * are skipped, and the run says why. Where `CI` is set they fail, so that no test goes unrun unnoticed.
 */
export function testWith(program: string, howToGet: string, path = process.env.PATH) {
  if (which.sync(program, { path, nothrow: true })) return test;
  const reason = `${program} is not installed. ${howToGet}`;
  if (process.env.CI) throw new Error(reason);
  process.stderr.write(`Skipping tests: ${reason}\n`);
  return test.skip;
}
