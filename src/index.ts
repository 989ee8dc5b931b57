/** Dowser as a library. It installs no signal handler, prints nothing and never exits the process. */

import type { AnyData } from './config/handler.js';
import type { CrawlOptions } from './config/options.js';
import type { FieldRules } from './config/selectors.js';
import type { Given, RowOf, TypedOptions } from './config/typed-options.js';
import type { RunningCrawl } from './crawl/running-crawl.js';
import { type ResumeOptions, resumeCrawl, startCrawl } from './crawl/start.js';

export type { FoundLink } from './config/groups/order.js';
export type { PageContext, PageHandler, RecordHandler } from './config/handler.js';
export type { CrawlEvents, Settled } from './crawl/events.js';
export type { Omission } from './crawl/omissions.js';
export type { Progress, Status } from './crawl/status.js';
export { CrawlError, UsageError } from './errors.js';
export * from './library.js';
export type { Candidate, FetchedBy, Item, Notice, Order, PageKind, PageRecord, Reason, State } from './model.js';
export type { CrawlOptions, ResumeOptions, RowOf, RunningCrawl };

/**
 * Starts a new crawl. Loop over the result for its pages, or await its `finished`. The type of the rows follows from
 * `extract`, or is the first type argument. The second is the type of the `data` that hooks enqueue.
 */
export const crawl = <Row extends object = never, Data = AnyData, const Fields extends FieldRules = never>(
  options: TypedOptions<NoInfer<Row>, Data, Fields>,
): RunningCrawl<Given<Row, RowOf<Fields>>> => startCrawl(options as CrawlOptions) as never;

/** Goes on with a stored crawl. Hooks are not stored, so pass them again. A change to `null` restores the default. */
export const resume = <Row extends object = never, Data = AnyData>(
  dir: string,
  changes?: ResumeOptions<Data, NoInfer<Given<Row, object>>>,
): RunningCrawl<Row> => resumeCrawl(dir, changes as ResumeOptions) as never;
