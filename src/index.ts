/** Dowser as a library. It installs no signal handler, prints nothing and never exits the process. */
import type { CrawlOptions } from './config/options.js';
import type { RunningCrawl } from './crawl/running-crawl.js';
import { type ResumeOptions, resumeCrawl, startCrawl } from './crawl/start.js';

export type { FoundLink } from './config/groups/order.js';
export type { PageContext, PageHandler } from './config/handler.js';
export type { CrawlEvents, Settled } from './crawl/events.js';
export type { Omission } from './crawl/omissions.js';
export type { Progress, Status } from './crawl/status.js';
export { CrawlError, UsageError } from './errors.js';
export * from './library.js';
export type { Candidate, FetchedBy, Item, Notice, Order, PageKind, PageRecord, Reason, State } from './model.js';
export type { CrawlOptions, ResumeOptions, RunningCrawl };

/** Starts a new crawl. Loop over the result for its pages, or await its `finished`. */
export const crawl = (options: CrawlOptions): RunningCrawl => startCrawl(options);

/** Goes on with a stored crawl. Hooks are not stored, so pass them again. */
export const resume = (dir: string, changes?: ResumeOptions): RunningCrawl => resumeCrawl(dir, changes);
