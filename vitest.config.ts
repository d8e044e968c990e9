import { defineConfig } from 'vitest/config';

const ON_A_MAC = 'test/engines/macos/native/*.test.ts';
/** The other tests need Linux desktops. */
const OWN_TESTS = { win32: 'test/**/windows/*.test.ts', darwin: ON_A_MAC }[process.platform];

const ALL_TESTS = OWN_TESTS ? [OWN_TESTS] : ['test/**/*.test.ts', `!${ON_A_MAC}`];

/** The suites that have a command of their own, by vitest's mode. */
const SUITES: Partial<Record<string, string[]>> = {
  quick: ['test/**/*.unit.test.ts'],
  slow: ['test/**/*.slow.ts'],
  soak: ['test/soak/*.{test,soak}.ts'],
  clients: ['test/**/*.clients.ts'],
  deploy: ['test/**/*.deploy.ts'],
};

export default defineConfig(({ mode }) => ({
  test: {
    include: SUITES[mode] ?? ALL_TESTS,
    setupFiles: ['test/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Windows and macOS have one desktop for all tests, and the soak takes times.
    maxWorkers: OWN_TESTS || mode === 'soak' ? 1 : 2,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
}));
