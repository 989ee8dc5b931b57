import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Most tests run a browser, and two at once starve each other on a small machine.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // The built package is run by Node itself, as its users run it.
    server: { deps: { external: [/\/dist\//] } },
    // Keeps the credentials of test crawls out of the real home folder.
    env: { XDG_STATE_HOME: join(tmpdir(), 'dowser-test-state') },
  },
});
