/** What a site tells crawlers through robots.txt and its sitemaps, applied to the frontier. */
import type { Clock } from '../clock.js';
import type { Options } from '../config/options.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Outages } from '../frontier/outages.js';
import type { Notice, SkipReason } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import { type RobotsCache, type RobotsFailure, robotsRefusal } from '../robots/cache.js';
import { RobotsRules } from '../robots/rules.js';
import { walkSitemaps } from '../robots/sitemaps.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { originOf } from '../urls/parameters.js';
import type { Discovery } from './discovery.js';
import { feedsOfSeeds } from './feeds.js';

export interface SiteFileParts {
  readonly store: Pick<Store, 'meta' | 'urls' | 'records'>;
  readonly frontier: Pick<Frontier, 'pause' | 'slowDown' | 'reserveTurn' | 'inSlot'>;
  readonly outages: Pick<Outages, 'begin' | 'whenOver'>;
  readonly discovery: Pick<Discovery, 'addListed' | 'revisitDated'>;
  readonly client: HttpClient;
  readonly robots: RobotsCache;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  changed(): void;
  failed(error: unknown): void;
  notice(notice: Notice): void;
}

export type SiteFileRules = Pick<Options, 'ignoreRobots' | 'sitemap' | 'depth' | 'scope' | 'timeout' | 'retries'>;

/** `paused`: the URL's host waits until robots.txt has been read. */
export type RobotsVerdict = 'allowed' | 'paused' | { readonly as: 'skip' | 'fail'; readonly why: SkipReason };

export class SiteFiles {
  readonly #sitemapsBegun: Set<string>;
  /** The origins whose sitemaps wait for their robots.txt to come back. */
  readonly #sitemapsDue = new Set<string>();
  /** The latest reading of each origin's sitemaps that is under way. */
  readonly #walks = new Map<string, AbortController>();

  constructor(
    private readonly parts: SiteFileParts,
    private readonly rules: SiteFileRules,
  ) {
    this.#sitemapsBegun = new Set(parts.store.meta.get('sitemapsRead'));
    parts.store.meta.set({ unreadSitemaps: [] });
  }

  get isReadingSitemaps(): boolean {
    return this.#walks.size > 0;
  }

  /** Whether robots.txt lets a URL be asked for, now that its turn has come. */
  check(row: UrlRow): RobotsVerdict {
    const url = addressOf(row);
    const origin = originOf(url);
    if (row.via === 'seed' && url === row.url) this.#readSitemaps(origin);
    if (this.rules.ignoreRobots) return 'allowed';
    const { robots, frontier, changed } = this.parts;
    const answer = robots.peek(origin);
    if (!answer) {
      void robots.load(origin).then(frontier.pause(row.host).end).then(changed);
      return 'paused';
    }
    if ('failure' in answer) return this.#withoutRules(row, origin, answer.failure);
    frontier.slowDown(row.host, { delayMs: answer.rules.crawlDelayMs });
    const why = robotsRefusal(answer, url);
    return why ? { as: 'skip', why } : 'allowed';
  }

  /** For an address on a site that the crawl is visiting, whose robots.txt is so at hand. */
  allows(url: string): boolean {
    const answer = this.parts.robots.peek(originOf(url));
    return this.rules.ignoreRobots || (answer !== undefined && !robotsRefusal(answer, url));
  }

  /** The sitemaps of a seed's own site are read, and those of the site at which it has given a page. */
  noteVisited({ via, visitOrder, url, digest, finalUrl }: UrlRow): void {
    if (via !== 'seed' || visitOrder === null) return;
    this.#readSitemaps(originOf(url));
    if (digest !== null && finalUrl) this.#readSitemaps(originOf(finalUrl));
  }

  /** The origin has given one answer at every address, so its files are asked for again once it is back. */
  readAgain(origin: string): void {
    const { store, robots, frontier, outages, changed } = this.parts;
    this.#walks.get(origin)?.abort();
    store.meta.set({ sitemapsRead: store.meta.get('sitemapsRead')?.filter((each) => each !== origin) ?? [] });
    const hadBegun = this.#sitemapsBegun.has(origin);
    outages.whenOver(origin, () => {
      const { end } = frontier.pause(new URL(origin).host);
      void robots.reload(origin).then(() => {
        if (hadBegun) this.#walk(origin);
        end();
        changed();
      });
    });
  }

  /** The run ends before these origins' sitemaps have been read. True if there are any. */
  noteUnread(): boolean {
    const { meta } = this.parts.store;
    const unread = [...this.#walks.keys()].map((url) => ({ url, message: 'the time limit came first' }));
    meta.set({ unreadSitemaps: [...(meta.get('unreadSitemaps') ?? []), ...unread] });
    return unread.length > 0;
  }

  #withoutRules(row: UrlRow, origin: string, failure: RobotsFailure): RobotsVerdict {
    const { reason, message } = failure;
    if (reason === 'private-address') return { as: 'skip', why: { reason, message } };
    if (!this.#isOutage(row, origin, failure)) return { as: 'fail', why: { reason, message } };
    const isOver = async (): Promise<boolean> => {
      const isBack = 'rules' in (await this.parts.robots.reload(origin));
      if (isBack && this.#sitemapsDue.delete(origin)) this.#walk(origin);
      return isBack;
    };
    // robots.txt has had its retries, so a run with nothing else to do waits no longer.
    this.parts.outages.begin({ origin, cause: message, patienceMs: 0, isOver });
    return 'paused';
  }

  /** Otherwise it is a broken link: to a name that does not exist, or to a server that the crawl has never reached. */
  #isOutage({ via }: UrlRow, origin: string, { reason, isUnknownHost }: RobotsFailure): boolean {
    const { urls } = this.parts.store;
    if (urls.lastSavedUnder(origin)) return true;
    // Both schemes wait in one queue, and a dead one must not hold up the other.
    const otherScheme = origin.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http'));
    return !urls.lastSavedUnder(otherScheme) && (reason === 'http-error' || (via === 'seed' && !isUnknownHost));
  }

  /** Starts to read an origin's sitemaps, unless this crawl has done so or has no use for them. */
  #readSitemaps(origin: string): void {
    const { sitemap, depth, scope } = this.rules;
    const isWanted = sitemap !== 'skip' || this.parts.store.meta.get('quickSince');
    if (!isWanted || depth === 0 || scope === 'page' || scope === 'listing' || this.#sitemapsBegun.has(origin)) return;
    this.#sitemapsBegun.add(origin);
    this.#walk(origin);
  }

  #walk(origin: string): void {
    const walk = new AbortController();
    this.#walks.get(origin)?.abort();
    this.#walks.set(origin, walk);
    const signal = AbortSignal.any([this.parts.signal, walk.signal]);
    void this.#readAll(origin, signal)
      .catch(this.parts.failed)
      .finally(() => {
        if (this.#walks.get(origin) === walk) this.#walks.delete(origin);
        this.parts.changed();
      });
  }

  async #readAll(origin: string, signal: AbortSignal): Promise<void> {
    const { store, robots, frontier, discovery, client, clock, changed, failed, notice } = this.parts;
    const { ignoreRobots, timeout, retries, sitemap } = this.rules;
    const answer = await robots.load(origin);
    if (signal.aborted) return;
    if ('failure' in answer && !ignoreRobots) return void this.#sitemapsDue.add(origin);
    const rules = 'rules' in answer ? answer.rules : new RobotsRules('');
    if (!ignoreRobots) frontier.slowDown(new URL(origin).host, { delayMs: rules.crawlDelayMs });
    const quickSince = store.meta.get('quickSince');
    let [isWhole, hasDates] = [true, false];
    await walkSitemaps(origin, rules, {
      client,
      signal,
      clock,
      retries,
      idleMs: timeout,
      feeds: quickSince ? feedsOfSeeds(store, origin) : [],
      inSlot: (url, request) => frontier.inSlot(new URL(url).host, request).finally(changed),
      takeTurn: (url) => clock.sleep(frontier.reserveTurn(new URL(url).host), signal),
      pauseHost: (url, ms) => frontier.slowDown(new URL(url).host, { notBefore: clock.now() + ms }),
      allows: async (url) => ignoreRobots || !robotsRefusal(await robots.load(new URL(url).origin), url),
      onPages(pages): void {
        if (signal.aborted) return;
        hasDates ||= pages.some(({ modifiedAt }) => modifiedAt);
        try {
          if (sitemap !== 'skip') discovery.addListed(pages.map(({ url }) => url));
          if (quickSince) discovery.revisitDated(pages, quickSince);
        } catch (error) {
          failed(error);
        }
        changed();
      },
      onProblem(url, message, isRetryable): void {
        notice({ url, message: `this sitemap could not be read: ${message}` });
        if (!isRetryable) return;
        isWhole = false;
        store.meta.set({ unreadSitemaps: [...(store.meta.get('unreadSitemaps') ?? []), { url, message }] });
      },
      onLimit(url, message): void {
        notice({ url, message: `the rest of this sitemap is left out: ${message}` });
        const others = store.meta.get('sitemapsPastLimit')?.filter((each) => each.url !== url) ?? [];
        store.meta.set({ sitemapsPastLimit: [...others, { url, message }] });
      },
    });
    if (quickSince && !hasDates && !signal.aborted)
      notice({
        url: origin,
        message: 'no sitemap or feed dates its pages, so a quick recrawl visits only seeds and new URLs',
      });
    if (isWhole && !signal.aborted)
      store.meta.set({ sitemapsRead: [...(store.meta.get('sitemapsRead') ?? []), origin] });
  }
}
