import { expect, test } from 'vitest';
import { accessibilityOnDemand } from '../../src/engines/accessibility-on-demand.ts';

test('a failed load is tried again, and a successful one is kept', async () => {
  let loads = 0;
  const accessibility = accessibilityOnDemand(async () => {
    if (++loads === 1) throw new Error('out of descriptors');
    return { describe: async () => 'ready', close() {} };
  });
  await expect(accessibility.describe()).rejects.toThrow('out of descriptors');
  expect([await accessibility.describe(), await accessibility.describe(), loads]).toEqual(['ready', 'ready', 2]);
});
