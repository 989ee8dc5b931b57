import { createRequire } from 'node:module';

/** An `import` would first scan megabytes of CommonJS for their exports. */
export const { chromium } = createRequire(import.meta.url)('playwright') as typeof import('playwright');
