/** Finds a Chromium to run. */
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { CrawlError } from '../../errors.js';

/** The headless shell comes first: it starts and renders much faster than a full browser. */
const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const FULL_BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const firstOf = (names: readonly string[]): string | undefined =>
  names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;

/** Playwright names only its full browser. Its shell, of the same revision, lies in a folder beside that one's. */
async function playwrightBrowser(needsWindow: boolean): Promise<string | undefined> {
  const full = (await import('./playwright.js')).chromium.executablePath();
  const [, home = dirname(full), revision] = /^(.*)[\\/]chromium-(\d+)[\\/]/.exec(full) ?? [];
  const folder = join(home, `chromium_headless_shell-${revision}`);
  const files = existsSync(folder) && !needsWindow ? (readdirSync(folder, { recursive: true }) as string[]) : [];
  const shell = files.find((file) => /[\\/](chrome-headless-shell|headless_shell)(\.exe)?$/.test(file));
  return firstOf([...(shell ? [join(folder, shell)] : []), full]);
}

/** In order: the given path, DOWSER_BROWSER, the PATH, Playwright's own. A browser that was named must exist. */
export async function findBrowser(given?: string, { needsWindow = false } = {}): Promise<string | undefined> {
  const named = given ?? (process.env.DOWSER_BROWSER || undefined);
  if (!named)
    return firstOf(needsWindow ? FULL_BROWSERS : [...SHELLS, ...FULL_BROWSERS]) ?? playwrightBrowser(needsWindow);
  const path = firstOf([named]);
  if (path) return path;
  throw new CrawlError(`there is no browser at ${named}, which ${given ? '--browser' : 'DOWSER_BROWSER'} names`);
}

export async function requireBrowser(given?: string): Promise<string> {
  const path = await findBrowser(given);
  if (path) return path;
  throw new CrawlError('no browser was found; run "dowser setup", or name a Chromium with --browser');
}
