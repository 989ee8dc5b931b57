/** The library's ways to use a crawl. */

import type { ReadPage } from './config/read-page.js';
import type { Suggestion } from './content/lists/suggest.js';
import { type RecrawlOptions, type RunningRecrawl, startRecrawl } from './crawl/recrawl.js';
import type { GetOptions } from './query/get-options.js';
import type { Shot, ShotOptions } from './shot/shot.js';

export type { PageWith, ReadPage } from './config/read-page.js';
export type { RecrawlStatus } from './crawl/recrawl.js';
export { EXPORT_FORMATS, type ExportFormat } from './export/formats.js';
export type { ExportOptions, PartOptions, ReadOptions } from './export/options.js';
export type { Change, ChangeOptions } from './query/changes.js';
export type { Explanation } from './query/explanation.js';
export type { Problem, ProblemKind } from './query/problems/problem.js';
export type { ProblemReport } from './query/problems/report.js';
export type { SearchHit, SearchOptions } from './query/search/search.js';
export { openCrawl, type StoredCrawl } from './query/stored-crawl.js';
export type { ItemRow } from './store/items.js';
export type { BrokenLink } from './store/link-graph.js';
export type { RecordFilter } from './store/records.js';
export type { GetOptions, RecrawlOptions, RunningRecrawl, Shot, ShotOptions, Suggestion };

/** Visits a stored crawl's URLs again, or goes on with a recrawl that was stopped. Hooks must be passed again. */
export const recrawl = (dir: string, options?: RecrawlOptions): RunningRecrawl => startRecrawl(dir, options);

/** Loads one page in the browser, writes its evidence to a folder, and reports what it found. */
export const shot = async (url: string, options: ShotOptions = {}): Promise<Shot> =>
  (await import('./shot/shot.js')).takeShot(url, options);

/** Reads one page as a crawl would, and leaves no folder. Rejects with a CrawlError if a crawl would not save it. */
export const get = async (url: string, options: GetOptions = {}): Promise<ReadPage> =>
  (await import('./query/get.js')).getPage(url, options);

/** The lists on one page, best first, each with its rows and the `item` and `extract` that scrape it. */
export const suggest = async (url: string, options: GetOptions = {}): Promise<Suggestion[]> =>
  (await import('./query/get.js')).suggestAt(url, options);
