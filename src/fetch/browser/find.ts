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
  'microsoft-edge',
  'microsoft-edge-stable',
  ...['Google Chrome', 'Chromium', 'Microsoft Edge'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
];

/** Windows has a folder for each user's programs, and two for the machine's. */
export const windowsBrowsers = (env: NodeJS.ProcessEnv): string[] =>
  ['Google\\Chrome\\Application\\chrome.exe', 'Microsoft\\Edge\\Application\\msedge.exe'].flatMap((path) =>
    [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']].flatMap((folder) =>
      folder ? `${folder}\\${path}` : [],
    ),
  );

const existing = (names: readonly string[]): string[] =>
  names.flatMap((name) => which.sync(name, { nothrow: true }) ?? []);

/** Playwright names only its full browser. Its shell, of the same revision, lies in a folder beside that one's. */
async function playwrightBrowsers(needsWindow: boolean): Promise<string[]> {
  const full = (await import('./playwright.js')).chromium.executablePath();
  const [, home = dirname(full), revision] = /^(.*)[\\/]chromium-(\d+)[\\/]/.exec(full) ?? [];
  const folder = join(home, `chromium_headless_shell-${revision}`);
  const files = existsSync(folder) && !needsWindow ? (readdirSync(folder, { recursive: true }) as string[]) : [];
  const shell = files.find((file) => /[\\/](chrome-headless-shell|headless_shell)(\.exe)?$/.test(file));
  return existing([...(shell ? [join(folder, shell)] : []), full]);
}

/** In order: the given path or DOWSER_BROWSER alone, which must exist; or else the system's, and Playwright's own. */
async function* browsers(given?: string, needsWindow = false): AsyncGenerator<string> {
  const named = given ?? (process.env.DOWSER_BROWSER || undefined);
  if (named) {
    const [path] = existing([named]);
    if (!path)
      throw new CrawlError(`there is no browser at ${named}, which ${given ? '--browser' : 'DOWSER_BROWSER'} names`);
    return yield path;
  }
  yield* existing([...(needsWindow ? [] : SHELLS), ...FULL_BROWSERS, ...windowsBrowsers(process.env)]);
  yield* await playwrightBrowsers(needsWindow);
}

export async function findBrowser(given?: string, { needsWindow = false } = {}): Promise<string | undefined> {
  return (await browsers(given, needsWindow).next()).value;
}

const noBrowser = (): CrawlError =>
  new CrawlError('no browser was found; run "dowser setup", or name a Chromium with --browser');

export async function requireBrowser(given?: string): Promise<string> {
  const path = await findBrowser(given);
  if (path) return path;
  throw noBrowser();
}

/** Gives what `start` makes of the first browser that does start. A stub, or one that lacks a library, hides no other. */
export async function withWorkingBrowser<T>(
  given: string | undefined,
  start: (path: string) => Promise<T>,
  { needsWindow = false } = {},
): Promise<T> {
  let firstError: unknown;
  for await (const path of browsers(given, needsWindow)) {
    try {
      return await start(path);
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError ?? noBrowser();
}
