import type { RunningCrawl } from '../crawl/running-crawl.js';
import type { Status } from '../crawl/status.js';
import { showProgress } from './progress.js';
import { stopOnSignals } from './signals.js';
import { summaryLines } from './summary.js';
import { say } from './terminal.js';

/** Stays with a crawl to its end: shows its progress, stops it on a signal, and sums it up. */
export async function attend(crawl: RunningCrawl): Promise<Status> {
  const ignoreSignals = stopOnSignals(() => void crawl.stop());
  const hideProgress = showProgress(crawl);
  const status = await crawl.finished.finally(() => {
    hideProgress();
    ignoreSignals();
  });
  say(summaryLines(status).join('\n'));
  return status;
}
