import { defineConfig } from '@playwright/test';
import { findBrowser } from './dist/fetch/browser/find.js';

export default defineConfig({
  testDir: 'test',
  testMatch: '**/*.spec.ts',
  workers: 1,
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 30_000, launchOptions: { executablePath: await findBrowser() } },
});
