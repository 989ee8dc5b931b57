/** Reads one page as a crawl would, by running a crawl of it in a temporary folder. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OPTION_LIST, type Options, parseOptions } from '../config/options.js';
import type { ReadPage } from '../config/read-page.js';
import type { Suggestion } from '../content/lists/suggest.js';
import { suggestLists } from '../content/lists/suggest.js';
import { createFolder } from '../crawl/folder.js';
import { type Launch, RunningCrawl } from '../crawl/running-crawl.js';
import type { Caller } from '../crawl/start.js';
import { CrawlError, OutOfReachError, UsageError } from '../errors.js';
import { checkParts } from '../export/options.js';
import type { PageRecord } from '../model.js';
import { type Reason, STATES } from '../model.js';
import { Database } from '../store/database.js';
import { type GetOptions, isGetOption } from './get-options.js';
import { openCrawl, type StoredCrawl } from './stored-crawl.js';

/** A crawl would not have saved the page. */
export class PageError extends CrawlError {
  constructor(
    url: string,
    readonly reason: Reason,
    message: string,
  ) {
    super(`${url}: ${message} (${reason})`);
  }
}

const ONE_PAGE = { scope: 'page', depth: 0, sitemap: 'skip', concurrency: 1 } as const;

function optionsFor(url: string, given: GetOptions, label = (key: string): string => key): Options {
  const misplaced = OPTION_LIST.find((entry) => !isGetOption(entry) && entry.key in given)?.key;
  if (misplaced)
    throw new UsageError(`${label(misplaced)}: it does not apply to one page`, {
      [misplaced]: 'it does not apply to one page',
    });
  return parseOptions({ ...given, seeds: [url] }, label);
}

/** The seed's record, if it was saved. */
function savedSeed(stored: StoredCrawl, failure: unknown): PageRecord {
  const [seed] = stored.pages({ states: STATES });
  if (seed?.reason && seed.state !== 'done') throw new PageError(seed.url, seed.reason, seed.message ?? '');
  // The crawl's own message would offer to resume a folder that is about to be deleted.
  if (seed && failure instanceof OutOfReachError) throw new PageError(seed.url, 'network', failure.causes);
  if (seed?.state !== 'done') throw failure ?? new CrawlError('stopped before the page had loaded');
  return seed;
}

interface GetCaller extends Pick<Caller, 'label'>, Pick<Launch, 'render'> {
  notice?(message: string): void;
}

/** Crawls the first seed alone, and lets `read` look at it before its folder is deleted. */
export async function withOnePage<T>(
  given: Options,
  { render, notice }: GetCaller,
  read: (record: PageRecord, stored: StoredCrawl) => T | Promise<T>,
): Promise<T> {
  const options = { ...given, ...ONE_PAGE, seeds: given.seeds.slice(0, 1) };
  // The folder is never resumed, so it is given no options, and no credential is written down.
  const kept = parseOptions({
    seeds: options.seeds.map((seed) => Object.assign(new URL(seed), { username: '', password: '' })),
  });
  const dir = mkdtempSync(join(tmpdir(), 'dowser-get-'));
  let stored: StoredCrawl | undefined;
  try {
    const crawl = new RunningCrawl({ dir, options, render, open: () => createFolder(dir, kept) });
    crawl.on('notice', ({ message }) => notice?.(message));
    const failure = await crawl.finished.then(
      () => undefined,
      (error: unknown) => error,
    );
    if (!Database.existsIn(dir)) throw failure;
    stored = openCrawl(dir);
    return await read(savedSeed(stored, failure), stored);
  } finally {
    stored?.close();
    rmSync(dir, { recursive: true, force: true });
  }
}

export async function getPage(
  url: string,
  { content, drop, from, ...given }: GetOptions,
  caller: GetCaller = {},
): Promise<ReadPage> {
  checkParts({ content, drop });
  return withOnePage(optionsFor(url, given, caller.label), caller, async (seed, stored) => {
    // Its paths would name files that are about to be deleted.
    const { file, screenshot, ...page } = await stored.read(seed.url, { content, drop, from });
    return page;
  });
}

/** The lists on a page, best first. */
export async function suggestAt(url: string, given: GetOptions, caller?: GetCaller): Promise<Suggestion[]> {
  const page = await getPage(url, { capture: given.render === 'never' ? [] : '.', ...given }, caller);
  return suggestLists(page.html ?? '', page.finalUrl ?? page.url, page.responses);
}
