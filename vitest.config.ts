import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Most of a test's time goes on waiting for real programs.
    maxWorkers: 2,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
});
