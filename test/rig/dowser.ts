// Runs the built product, as a library and as a command.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type CrawlOptions, crawl, openCrawl, type PageRecord } from '../../dist/index.js';
import { onTestFinished } from './cleanup.js';
import { scratch } from './scratch.js';
import type { Site } from './site.js';

export { scratch };

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Every record of a crawl, with paths in place of the site's URLs. */
export function resultsOf(dir: string, site: Pick<Site, 'url'>) {
  const stored = openCrawl(dir);
  const records = [...stored.pages({ states: ['waiting', 'processing', 'done', 'failed', 'discarded'] })];
  stored.close();
  return {
    dir,
    records,
    /** The linked paths of the saved pages, sorted. */
    saved: records
      .filter(({ state }) => state === 'done')
      .map(({ url }) => url.replace(site.url(''), ''))
      .sort(),
    at(path: string): PageRecord {
      const record = records.find(({ url }) => url === (path.startsWith('/') ? site.url(path) : path));
      if (!record) throw new Error(`the crawl does not know ${path}`);
      return record;
    },
  };
}

/** Crawls a site from its root, with no delay. */
export async function crawlSite(site: Pick<Site, 'url'>, options: CrawlOptions = {}) {
  const running = crawl({ seeds: [site.url()], out: join(scratch(), 'crawl'), delay: 0, ...options });
  onTestFinished(async () => void (await running.stop().catch(() => {})));
  const status = await running.finished;
  return { status, ...resultsOf(running.dir, site) };
}

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Starts `dowser` with arguments. It is killed if it outlasts the test. */
export function startCommand(
  args: (string | number)[],
  options: { cwd?: string; env?: Record<string, string>; input?: string | null } = {},
) {
  const child = spawn(process.execPath, [BIN, ...args.map(String)], {
    cwd: options.cwd ?? scratch(),
    env: { ...process.env, ...options.env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  // With `null`, standard input stays open.
  if (options.input !== null) child.stdin.end(options.input);
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (part) => (output.stdout += part));
  child.stderr.setEncoding('utf8').on('data', (part) => (output.stderr += part));
  const ended = new Promise<Ended>((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  return { child, output, ended };
}

export const command = (...args: (string | number)[]) => startCommand(args).ended;
