/** Installs a browser: Playwright's download, or Debian's package where that cannot be reached or cannot run. */
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import which from 'which';
import { CrawlError } from '../../errors.js';
import { findBrowser, withWorkingBrowser } from './find.js';
import { startBrowser } from './start.js';

const DEBIAN_PACKAGES = ['chromium-headless-shell', 'fonts-noto-cjk'];
const STANDARD_ERROR = 2;

function run([command = '', ...args]: readonly string[], env: Record<string, string> = {}): boolean {
  return (
    spawnSync(command, args, { stdio: ['inherit', STANDARD_ERROR, STANDARD_ERROR], env: { ...process.env, ...env } })
      .status === 0
  );
}

function playwright(command: 'install' | 'install-deps'): boolean {
  const cli = join(dirname(createRequire(import.meta.url).resolve('playwright/package.json')), 'cli.js');
  return run([process.execPath, cli, command, 'chromium-headless-shell'], {
    PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT: '10000',
  });
}

function fromDebian(): boolean {
  const apt = [
    ...(process.getuid?.() === 0 ? [] : ['sudo']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
  ];
  run([...apt, 'update']);
  return run([...apt, 'install', '-y', '--no-install-recommends', ...DEBIAN_PACKAGES]);
}

/** A downloaded browser may lack the system's libraries, so only one that starts counts. */
async function workingBrowser(): Promise<string | undefined> {
  const browser = await withWorkingBrowser(undefined, (path) => startBrowser(path, {})).catch(() => undefined);
  await browser?.close();
  return browser?.path;
}

/** Gives the path of a browser that works. */
export async function ensureBrowser(given: string | undefined, tell: (message: string) => void): Promise<string> {
  const isNamed = given || process.env.DOWSER_BROWSER;
  let path = isNamed ? await findBrowser(given) : await workingBrowser();
  if (path) return path;
  tell("No working browser was found. Downloading Playwright's Chromium.");
  const isDownloaded = playwright('install');
  if (isDownloaded) path = await workingBrowser();
  const hasApt = which.sync('apt-get', { nothrow: true });
  if (!path && isDownloaded && hasApt) {
    tell('It does not start. Installing the system libraries that it needs.');
    if (playwright('install-deps')) path = await workingBrowser();
  }
  if (!path && hasApt) {
    tell(`That gave no working browser. Installing Debian's ${DEBIAN_PACKAGES.join(' and ')}.`);
    if (fromDebian()) path = await workingBrowser();
  }
  if (path) return path;
  throw new CrawlError(
    'no browser could be installed; install Chromium or Chrome yourself, and name it with DOWSER_BROWSER',
  );
}
