import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const UNIT = 'test/unit/**/*.test.ts';

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // Tests spend much of their time waiting, so one more than the cores keeps them busy.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    // A worker loads Crawlee and the dictionaries once, not once a file. A test must undo what it does to globals.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    // The built package is run by Node itself, as its users run it.
    server: { deps: { external: [/\/dist\//] } },
    // Keeps the credentials of test crawls out of the real home folder.
    env: { XDG_STATE_HOME: join(tmpdir(), 'dowser-test-state') },
    projects: [
      { extends: true, test: { name: 'unit', include: [UNIT] } },
      { extends: true, test: { name: 'integration', include: ['test/**/*.test.ts'], exclude: [UNIT] } },
    ],
  },
});
