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
import { checkParts, type PartOptions } from '../export/options.js';
import { type Reason, STATES } from '../model.js';
import { Database } from '../store/database.js';
import { type GetOptions, isGetOption } from './get-options.js';
import { openCrawl } from './stored-crawl.js';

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

function optionsFor(url: string, given: GetOptions, label: (key: string) => string): Options {
  const misplaced = OPTION_LIST.find((entry) => !isGetOption(entry) && entry.key in given)?.key;
  if (misplaced)
    throw new UsageError(`${label(misplaced)}: it does not apply to one page`, {
      [misplaced]: 'it does not apply to one page',
    });
  return parseOptions({ ...given, ...ONE_PAGE, seeds: [url] }, label);
}

async function pageIn(dir: string, parts: PartOptions, failure: unknown): Promise<ReadPage> {
  if (!Database.existsIn(dir)) throw failure;
  const stored = openCrawl(dir);
  try {
    const [seed] = stored.pages({ states: STATES });
    if (seed?.reason && seed.state !== 'done') throw new PageError(seed.url, seed.reason, seed.message ?? '');
    // The crawl's own message would offer to resume a folder that is about to be deleted.
    if (seed && failure instanceof OutOfReachError) throw new PageError(seed.url, 'network', failure.causes);
    if (seed?.state !== 'done') throw failure ?? new CrawlError('stopped before the page had loaded');
    // Its paths would name files that are about to be deleted.
    const { file, screenshot, ...page } = await stored.read(seed.url, parts);
    return page;
  } finally {
    stored.close();
  }
}

interface GetCaller extends Pick<Caller, 'label'>, Pick<Launch, 'render'> {
  notice?(message: string): void;
}

export async function getPage(
  url: string,
  { content, drop, ...given }: GetOptions,
  { label = (key): string => key, render, notice }: GetCaller = {},
): Promise<ReadPage> {
  checkParts({ content, drop });
  const options = optionsFor(url, given, label);
  // The folder is never resumed, so it is given no options, and no credential is written down.
  const stored = parseOptions({
    seeds: options.seeds.map((seed) => Object.assign(new URL(seed), { username: '', password: '' })),
  });
  const dir = mkdtempSync(join(tmpdir(), 'dowser-get-'));
  try {
    const crawl = new RunningCrawl({ dir, options, render, open: () => createFolder(dir, stored) });
    crawl.on('notice', ({ message }) => notice?.(message));
    const failure = await crawl.finished.then(
      () => undefined,
      (error: unknown) => error,
    );
    return await pageIn(dir, { content, drop }, failure);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** The lists on a page, best first. */
export async function suggestAt(url: string, given: GetOptions, caller?: GetCaller): Promise<Suggestion[]> {
  const page = await getPage(url, { capture: given.render === 'never' ? [] : '.', ...given }, caller);
  return suggestLists(page.html ?? '', page.finalUrl ?? page.url, page.responses);
}
