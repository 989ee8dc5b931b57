import { join } from 'node:path';
import type { BrowserContext, LaunchOptions } from 'playwright';
import { CrawlError } from '../../errors.js';
import { chromium } from './playwright.js';
import { isRoot } from './sandbox.js';
import { makeTempDir, removeTempDir } from './temp-dir.js';

export type ContextOptions = NonNullable<Parameters<typeof chromium.launchPersistentContext>[1]>;

export interface StartedBrowser {
  readonly path: string;
  readonly context: BrowserContext;
  readonly isSandboxed: boolean;
  /** Ends the browser and removes its files. */
  close(): Promise<void>;
}

/** On a busy machine, Chromium now and then crashes as it starts. */
const START_TRIES = 3;

/** Playwright's message holds the whole launch log. The browser's own error line is the useful part. */
function browserErrorOf(error: unknown): string {
  const lines = String(error instanceof Error ? error.message : error).split('\n');
  return (lines.find((line) => line.includes('[err]'))?.replace(/.*\[err\]/, '') ?? lines[0] ?? '').trim();
}

/** Runs `launch` with the sandbox on wherever it can run, and with no signal handlers. */
export async function launchSafely<T>(
  executablePath: string,
  launch: (options: LaunchOptions) => Promise<T>,
): Promise<T> {
  const options = { executablePath, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const canSandbox = !isRoot();
  try {
    return await launch({ ...options, chromiumSandbox: canSandbox }).catch((error: unknown) => {
      if (canSandbox && /sandbox/i.test(String(error))) return launch({ ...options, chromiumSandbox: false });
      throw error;
    });
  } catch (error) {
    throw new CrawlError(`the browser ${executablePath} did not start: ${browserErrorOf(error)}. See "dowser doctor"`);
  }
}

/** Starts Chromium on a new profile. */
export async function startBrowser(executablePath: string, options: ContextOptions): Promise<StartedBrowser> {
  for (let tries = 1; ; tries++) {
    try {
      return await startOnce(executablePath, options);
    } catch (error) {
      if (tries === START_TRIES || /timeout/i.test(String(error))) throw error;
    }
  }
}

function startOnce(executablePath: string, options: ContextOptions): Promise<StartedBrowser> {
  const tempDir = makeTempDir();
  return launchSafely(executablePath, async (launchOptions) => {
    const all = { ...launchOptions, artifactsDir: join(tempDir, 'artifacts'), ...options };
    const context = await chromium.launchPersistentContext(join(tempDir, 'profile'), all);
    const close = (): Promise<void> => context.close().finally(() => removeTempDir(tempDir));
    return { path: executablePath, context, isSandboxed: launchOptions.chromiumSandbox === true, close };
  }).catch((error: unknown) => {
    removeTempDir(tempDir);
    throw error;
  });
}
