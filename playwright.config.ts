import { defineConfig } from '@playwright/test';

export default defineConfig({ testDir: 'test', testMatch: '**/*.spec.ts', workers: 1, reporter: 'list' });
