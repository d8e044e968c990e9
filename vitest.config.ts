import { defineConfig } from 'vitest/config';

const ON_A_MAC = 'test/engines/macos/native/*.test.ts';
/** The other tests need Linux desktops. */
const OWN_TESTS = { win32: 'test/**/windows/*.test.ts', darwin: ON_A_MAC }[process.platform];

export default defineConfig({
  test: {
    include: OWN_TESTS ? [OWN_TESTS] : ['test/**/*.test.ts', `!${ON_A_MAC}`],
    setupFiles: ['test/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Windows and macOS have one desktop for all tests.
    maxWorkers: OWN_TESTS ? 1 : 2,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
});
