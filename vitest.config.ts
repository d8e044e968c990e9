import { defineConfig } from 'vitest/config';

const ON_A_MAC = 'test/engines/macos/native/*.test.ts';
/** The other tests need Linux desktops. */
const OWN_TESTS = { win32: 'test/**/windows/*.test.ts', darwin: ON_A_MAC }[process.platform];

const ALL_TESTS = OWN_TESTS ? [OWN_TESTS] : ['test/**/*.test.ts', `!${ON_A_MAC}`];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'soak' ? ['test/soak/*.{test,soak}.ts'] : ALL_TESTS,
    setupFiles: ['test/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Windows and macOS have one desktop for all tests, and the soak takes times.
    maxWorkers: OWN_TESTS || mode === 'soak' ? 1 : 2,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
}));
