import { chromium } from 'playwright';
import { onTestFinished } from 'vitest';
import { findBrowser } from '../../dist/fetch/browser/find.js';

/** A page in a browser that the crawler has no part in. */
export async function browserPage() {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  onTestFinished(() => browser.close());
  return browser.newPage({ viewport: { width: 1280, height: 800 } });
}
