import { join } from 'node:path';
import { type BrowserContext, chromium } from 'playwright';
import { CrawlError } from '../../errors.js';
import { makeScratch, removeScratch } from './scratch.js';

export type ContextOptions = NonNullable<Parameters<typeof chromium.launchPersistentContext>[1]>;

export interface StartedBrowser {
  readonly context: BrowserContext;
  readonly isSandboxed: boolean;
  /** Ends the browser and removes its files. */
  close(): Promise<void>;
}

/** Playwright's message holds the whole launch log. The browser's own complaint is the useful part. */
function complaintOf(error: unknown): string {
  const lines = String(error instanceof Error ? error.message : error).split('\n');
  return (lines.find((line) => line.includes('[err]'))?.replace(/.*\[err\]/, '') ?? lines[0] ?? '').trim();
}

/** Starts Chromium on a new profile, with its sandbox on wherever it can run, and with no signal handlers. */
export async function startBrowser(executablePath: string, options: ContextOptions): Promise<StartedBrowser> {
  const scratch = makeScratch();
  const start = async (isSandboxed: boolean): Promise<StartedBrowser> => {
    const context = await chromium.launchPersistentContext(join(scratch, 'profile'), {
      executablePath,
      chromiumSandbox: isSandboxed,
      artifactsDir: join(scratch, 'artifacts'),
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      ...options,
    });
    const close = (): Promise<void> => context.close().finally(() => removeScratch(scratch));
    return { context, isSandboxed, close };
  };
  const canSandbox = process.getuid?.() !== 0;
  try {
    return await start(canSandbox).catch((error: unknown) => {
      if (canSandbox && /sandbox/i.test(String(error))) return start(false);
      throw error;
    });
  } catch (error) {
    removeScratch(scratch);
    throw new CrawlError(`the browser ${executablePath} did not start: ${complaintOf(error)}. See "dowser doctor"`);
  }
}
