import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The other tests need Linux desktops.
    include: [process.platform === 'win32' ? 'test/**/windows/*.test.ts' : 'test/**/*.test.ts'],
    setupFiles: ['test/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Windows has one desktop for all tests.
    maxWorkers: process.platform === 'win32' ? 1 : 2,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
});
