import { defineConfig } from 'vitest/config';
import { TEST_ENV, TEST_TIMEOUT_MS, WORKERS } from './test/rig/settings.js';

const UNIT = 'test/unit/**/*.test.ts';

export default defineConfig({
  test: {
    testTimeout: TEST_TIMEOUT_MS,
    hookTimeout: 60_000,
    maxWorkers: WORKERS,
    setupFiles: ['test/rig/vitest.ts'],
    // A worker loads Crawlee and the dictionaries once, not once a file. A test must undo what it does to globals.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    // The built package is run by Node itself, as its users run it.
    server: { deps: { external: [/\/dist\//] } },
    env: TEST_ENV,
    projects: [
      { extends: true, test: { name: 'unit', include: [UNIT] } },
      { extends: true, test: { name: 'integration', include: ['test/**/*.test.ts'], exclude: [UNIT] } },
    ],
  },
});
