/** The process in which one crawl of a workspace runs. It stops, resumably, if the workspace goes away. */

import { minDelayMs } from '../config/groups/pace.js';
import { openFolder } from '../crawl/folder.js';
import { startRecrawl } from '../crawl/recrawl.js';
import type { RunningCrawl } from '../crawl/running-crawl.js';
import { type Caller, resumeCrawl } from '../crawl/start.js';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { UrlStates } from '../frontier/url-states.js';
import type { VisitSource } from '../model.js';
import { Database } from '../store/database.js';
import { Overview } from '../store/overview.js';
import { Recrawls } from '../store/recrawls.js';
import type { Work } from './jobs.js';
import type { Command, Report, RunResult } from './messages.js';
import { PacedSource } from './paced-source.js';

const stopper = new AbortController();
const stop = (): void => stopper.abort();
let paced: PacedSource | undefined;

/** A report that cannot be sent is of no use to anyone, so its error is dropped. */
const report = (message: Report, then: () => void = () => {}): void => void process.send?.(message, then);

/** Makes the chosen failures wait again, and tells whether a recrawl was left unfinished. */
function prepare(dir: string, { retries }: Work): { isRecrawling: boolean } {
  const { store, close } = openFolder(dir);
  try {
    for (const choice of retries) new UrlStates(store.db).requeueFailures(choice);
    return { isRecrawling: new Recrawls(store.db).unfinished() !== undefined };
  } finally {
    close();
  }
}

function begin(dir: string, work: Work, caller: Caller): RunningCrawl {
  const { isRecrawling } = prepare(dir, work);
  const start = isRecrawling || work.task === 'recrawl' ? startRecrawl : resumeCrawl;
  return start(dir, { ...work.changes, signal: stopper.signal }, caller);
}

async function run(dir: string, work: Work): Promise<RunResult> {
  let db: Database | undefined;
  const wrapSource = (source: VisitSource): VisitSource => {
    db = Database.open(dir);
    const overview = new Overview(db);
    const delayMs = minDelayMs(overview.options().delay ?? 0);
    report({ type: 'begun' });
    paced = new PacedSource(source, { report, paceOf: (host) => overview.paceOf(host, delayMs) });
    return paced;
  };
  try {
    const { phase } = await begin(dir, work, { wrapSource }).finished;
    return { phase };
  } catch (error) {
    const isExpected = error instanceof CrawlError || error instanceof UsageError;
    return { phase: 'error', error: isExpected ? error.message : causeOf(error) };
  } finally {
    db?.close();
  }
}

process.on('message', async (command: Command) => {
  if (command.type === 'run')
    report({ type: 'ended', ...(await run(command.dir, command.work)) }, () => process.exit());
  else if ('visit' in command) paced?.handle(command);
  else if (command.type === 'pause' && paced) paced.drain(stop);
  else stop();
});
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, stop);
