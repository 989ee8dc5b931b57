/** Puts together the parts of one run, over an open store. */
import type { EventEmitter } from 'node:events';
import { type Clock, systemClock } from '../clock.js';
import type { Options } from '../config/options.js';
import { Admission } from '../discovery/admission.js';
import { SiteFiles } from '../discovery/site-files.js';
import { Frontier } from '../frontier/frontier.js';
import { Outages } from '../frontier/outages.js';
import type { Notice, Order } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { PipelineParts } from '../pipeline/pipeline.js';
import { Pipeline } from '../pipeline/pipeline.js';
import { RobotsCache } from '../robots/cache.js';
import { withoutNulls } from '../store/attempts.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
import { Scope } from '../urls/scope.js';
import { CrawlSession } from '../verdicts/session.js';
import { sessionStartOf } from '../verdicts/session-start.js';
import type { CrawlEvents } from './events.js';
import type { PageFeed } from './page-feed.js';
import { runRecordHook } from './record-hook.js';
import { Scheduler } from './scheduler.js';

export interface Wiring {
  readonly store: Store;
  readonly options: Options;
  readonly order?: Order;
  readonly events: EventEmitter<CrawlEvents>;
  readonly clock?: Clock;
  readonly feed?: Pick<PageFeed, 'isFull' | 'onProgress'>;
}

export interface WiredRun {
  readonly scheduler: Scheduler;
  readonly frontier: Frontier;
  readonly pipeline: Pipeline;
  readonly outages: Outages;
  readonly siteFiles: SiteFiles;
  readonly admission: Admission;
}

/** Also adds the seeds. An error in any part aborts `stop`. */
export function wire(wiring: Wiring, client: HttpClient, stop: AbortController): WiredRun {
  const { store, options, order, events, feed, clock = systemClock } = wiring;
  const { signal } = stop;
  const failed = (error: unknown): void => stop.abort(error);
  const notice = (each: Notice): void => void events.emit('notice', each);
  const changed = (): void => scheduler.changed();
  const settled = ({ id, url, state, reason, message, finalUrl, status, fetchedBy }: UrlRow, ms?: number): void => {
    const landed = finalUrl === url ? null : finalUrl;
    events.emit('settled', withoutNulls({ id, url, state, reason, message, finalUrl: landed, status, fetchedBy, ms }));
  };
  const roots = [...options.seeds, ...(store.meta.get('landings') ?? [])].flatMap(
    (url) => normalise(url, options.ignoreParam) ?? [],
  );
  const session = new CrawlSession(sessionStartOf(options, client.identity));
  const admission = new Admission(new Scope(options.scope, roots), options, session);
  const frontier = new Frontier(store, { ...options, order }, clock.now);
  const { onRecord, timeout } = options;
  const recordHook: PipelineParts['recordHook'] =
    onRecord && ((decision) => runRecordHook(onRecord, decision, { store, timeout }));
  const pipeline = new Pipeline({ store, states: frontier.states, admission, clock, signal, recordHook }, options);
  const { discovery } = pipeline;
  const outages = new Outages({
    frontier,
    clock,
    signal,
    changed,
    notice,
    report: (all) => store.meta.set({ outages: all }),
  });
  const robots = new RobotsCache(client, options, signal, clock);
  const shared = { frontier, outages, clock, signal, failed };
  const siteFiles = new SiteFiles({ ...shared, store, discovery, client, robots, changed, notice }, options);
  const scheduler = new Scheduler({ ...shared, store, pipeline, siteFiles, settled, notice, feed }, options);
  if (feed) feed.onProgress = changed;
  discovery.addSeeds(options.seeds);
  // An earlier run may have ended before it had read the sitemaps of the seeds that it visited.
  for (const seed of store.urls.seeds()) siteFiles.noteVisited(seed);
  return { scheduler, frontier, pipeline, outages, siteFiles, admission };
}
