// Runs a crawl's frontier and pipeline on a real store, with made-up captures in place of a renderer and a clock of its own.
import { EventEmitter } from 'node:events';
import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CrawlOptions, parseOptions } from '../../dist/config/options.js';
import { readHtml } from '../../dist/content/page.js';
import { wire } from '../../dist/crawl/wiring.js';
import type { Capture, PageCapture } from '../../dist/model.js';
import { topicTermsOf } from '../../dist/scoring/topic.js';
import { Database } from '../../dist/store/database.js';
import { storeOn } from '../../dist/store/store.js';
import { onTestFinished } from './cleanup.js';
import { scratch } from './scratch.js';

export const SITE = 'http://site.test';

/** HTML, a status with no body, a redirect, a connection that fails, or a whole capture. */
export type Answer = PageCapture | string | number | { to: string; status?: number } | 'reset';
export type CannedSite = (url: URL, nth: number, now: number) => Answer;

export function pageAt(address: string, html: string, more: Partial<PageCapture> = {}): PageCapture {
  const url = new URL(address, SITE).href;
  const { content } = readHtml({ html, url, encoding: 'utf-8' });
  return { kind: 'page', fetchedBy: 'http', url, status: 200, headers: {}, html, content, isStatic: true, ...more };
}

function captureOf(url: string, answer: Answer): Capture {
  if (answer === 'reset') return { kind: 'failure', fetchedBy: 'http', reason: 'network', message: 'ECONNRESET' };
  if (typeof answer === 'string') return pageAt(url, answer);
  if (typeof answer === 'number') return pageAt(url, 'error', { status: answer });
  if ('kind' in answer) return answer;
  const { to, status = 302 } = answer;
  return { kind: 'redirect', fetchedBy: 'http', url, status, headers: {}, to: new URL(to, url).href };
}

/** Time stands still until `skipTo`. */
export function testClock() {
  let now = 1_000_000;
  let sleepers: { at: number; wake(): void }[] = [];
  return {
    now: () => now,
    sleep: (ms: number) => new Promise<void>((wake) => (ms > 0 ? sleepers.push({ at: now + ms, wake }) : wake())),
    /** Or to the end of the next sleep, if that is sooner. */
    skipTo(time = Number.POSITIVE_INFINITY) {
      const next = Math.min(time, ...sleepers.map(({ at }) => at));
      if (Number.isFinite(next)) now = Math.max(now, next);
      for (const { at, wake } of sleepers) if (at <= now) wake();
      sleepers = sleepers.filter(({ at }) => at > now);
    },
  };
}

export function cannedCrawl(given: CrawlOptions = {}) {
  const store = storeOn(Database.create(scratch()));
  onTestFinished(() => store.db.close());
  const options = parseOptions({ seeds: [SITE], delay: 0, ignoreRobots: true, sitemap: 'skip', ...given });
  if (options.topic) store.meta.set({ topicTerms: topicTermsOf(options.topic, []) });
  const clock = testClock();
  const begun = clock.now();
  const asked: string[] = [];
  const pathOf = (url: string) => url.replace(SITE, '');
  const records = () => [...store.records.all({ states: ['waiting', 'done', 'failed', 'discarded'] })];

  /** One run, with `atOnce` visits in flight. Gives the origins that it has left out of reach. */
  async function run(site: CannedSite, atOnce = 1) {
    const stop = new AbortController();
    const follow = async (url: string) => ({ url, status: 404, headers: {}, body: Readable.from([]) });
    const client = { identity: { headersByOrigin: {} }, follow } as never;
    const { scheduler, frontier, outages } = wire({ store, options, clock, events: new EventEmitter() }, client, stop);
    for (let round = 0; !scheduler.done(); round++) {
      const visits = Array.from({ length: atOnce }, () => scheduler.take()).filter((visit) => visit !== undefined);
      if (round > 1000) throw new Error('the crawl does not end');
      clock.skipTo(visits.length ? clock.now() + 1 : frontier.nextOpening);
      const settling = visits.map((visit) => {
        const path = pathOf(visit.url);
        asked.push(path);
        const nth = asked.filter((each) => each === path).length;
        return scheduler.settle(visit, captureOf(visit.url, site(new URL(visit.url), nth, clock.now() - begun)));
      });
      await Promise.all(settling);
      // What waited for a probe is committed a turn or two later.
      if (!visits.length || visits.some(({ id }) => id < 0)) for (let turn = 0; turn < 4; turn++) await nextTurn();
    }
    if (stop.signal.aborted) throw stop.signal.reason;
    stop.abort();
    return outages.blocking().map(({ origin }) => origin);
  }

  return {
    store,
    asked,
    run,
    at: (path: string) => records().find(({ url }) => pathOf(url) === path),
    /** The paths in a state, sorted. */
    paths: (state = 'done') =>
      records()
        .flatMap((each) => (each.state === state ? pathOf(each.url) : []))
        .sort(),
  };
}
