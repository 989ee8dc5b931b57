import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const UNIT = 'test/unit/**/*.test.ts';

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // The built package is run by Node itself, as its users run it.
    server: { deps: { external: [/\/dist\//] } },
    // Keeps the credentials of test crawls out of the real home folder.
    env: { XDG_STATE_HOME: join(tmpdir(), 'dowser-test-state') },
    projects: [
      { extends: true, test: { name: 'unit', include: [UNIT], maxWorkers: '100%', sequence: { groupOrder: 0 } } },
      {
        extends: true,
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          exclude: [UNIT],
          // Most of these run a browser, and two at once starve each other on a small machine.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
