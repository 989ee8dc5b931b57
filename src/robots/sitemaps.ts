/** Walks a site's sitemaps, from robots.txt and the usual place, through their indexes, and then its /llms.txt. */
import type { Clock } from '../clock.js';
import { LIMITS, TooLargeError } from '../limits.js';
import { type HttpClient, skipReasonFor } from '../net/http-client.js';
import { backOffMs, isRetryableStatus, retryAfterMs } from '../net/retries.js';
import { normalise } from '../urls/normalise.js';
import { parseLlmsTxt } from './llms-txt.js';
import type { RobotsRules } from './rules.js';
import { parseSitemap, type SitemapEntry } from './sitemap-parser.js';

export interface SitemapWalk {
  readonly client: Pick<HttpClient, 'follow'>;
  /** How long a server may send nothing. The time spent on storing what it sent does not count. */
  readonly idleMs: number;
  readonly retries: number;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** Runs a request within the host's limit on requests at once. */
  inSlot<T>(url: string, request: () => Promise<T>): Promise<T>;
  /** Resolves when the host's pace allows a request. */
  takeTurn(url: string): Promise<void>;
  /** The host has asked to be left alone for this long. */
  pauseHost(url: string, ms: number): void;
  /** Whether robots.txt lets the crawler fetch a sitemap. */
  allows(url: string): Promise<boolean>;
  /** Feeds to read as well. */
  readonly feeds?: readonly string[];
  onPages(pages: readonly SitemapEntry[], sitemap: string): void;
  onProblem(sitemap: string, message: string, isRetryable: boolean): void;
  /** The rest of a sitemap is past one of the limits. */
  onLimit(sitemap: string, message: string): void;
}

interface Problem {
  readonly message: string;
  readonly isRetryable: boolean;
  readonly retryAfterMs?: number;
}

const resolve = (url: string, base: string): string[] => [normalise(URL.parse(url, base)?.href ?? '') ?? []].flat();

/** Calls `onIdle` if a chunk takes more than `ms` to come, counted from when it is asked for. */
async function* watched(body: AsyncIterable<Buffer>, ms: number, onIdle: () => void): AsyncGenerator<Buffer> {
  // A timer that fell due while this process was busy gives way to the data that has come meanwhile.
  let check: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => (check = setImmediate(onIdle)), ms);
  try {
    for await (const chunk of body) {
      clearImmediate(check);
      timer.refresh();
      yield chunk;
      clearImmediate(check);
      timer.refresh();
    }
  } finally {
    clearImmediate(check);
    clearTimeout(timer);
  }
}

class SitemapWalker {
  /** A set's loop also visits what is added to it meanwhile, and each entry once, so an index may name itself. */
  readonly #sitemaps: Set<string>;
  readonly #named: ReadonlySet<string>;
  /** The usual place, where robots.txt does not name it. Most sites have nothing there. */
  readonly #guessed?: string;
  readonly #llmsTxt: string;
  #requests = 0;

  constructor(
    origin: string,
    rules: RobotsRules,
    private readonly walk: SitemapWalk,
  ) {
    const usual = `${origin}/sitemap.xml`;
    this.#named = new Set(rules.sitemaps.flatMap((url) => resolve(url, origin)));
    this.#llmsTxt = `${origin}/llms.txt`;
    this.#sitemaps = new Set([...this.#named, usual, ...(walk.feeds ?? []), this.#llmsTxt]);
    this.#guessed = this.#named.has(usual) ? undefined : usual;
  }

  async readAll(): Promise<void> {
    const { allows, signal, onProblem } = this.walk;
    for (const url of this.#sitemaps) {
      const problem = this.#named.has(url) || (await allows(url)) ? await this.#readWithRetries(url) : undefined;
      if (signal.aborted) return;
      if (problem) onProblem(url, problem.message, problem.isRetryable);
    }
  }

  async #readWithRetries(url: string): Promise<Problem | undefined> {
    const { retries, clock, signal, inSlot, takeTurn, pauseHost } = this.walk;
    for (let failures = 0; !signal.aborted; failures++) {
      const problem = await inSlot(url, async () => {
        // The first goes with robots.txt, so that a long delay does not hold up the seed.
        if (this.#requests++) await takeTurn(url);
        return this.#read(url);
      });
      if (problem?.retryAfterMs && !signal.aborted) pauseHost(url, problem.retryAfterMs);
      if (!problem?.isRetryable || failures >= retries) return problem;
      await clock.sleep(backOffMs(failures), signal);
    }
    return undefined;
  }

  async #read(url: string): Promise<Problem | undefined> {
    const { client, idleMs, clock, signal } = this.walk;
    const idle = new AbortController();
    const timeOut = (): void => idle.abort(new DOMException('timed out', 'TimeoutError'));
    const timer = setTimeout(timeOut, idleMs);
    try {
      const response = await client
        .follow(url, AbortSignal.any([signal, idle.signal]))
        .finally(() => clearTimeout(timer));
      const { status, headers, body } = response;
      try {
        const chunks = watched(body, idleMs, timeOut);
        const entries = url === this.#llmsTxt ? parseLlmsTxt(response.url, headers, chunks) : parseSitemap(chunks);
        if (status === 200) return void (await this.#take(url, response.url, entries));
      } finally {
        body.destroy();
      }
      const isRetryable = isRetryableStatus(status);
      // Few sites have one, so only a request to come back later counts as a sign that this one does.
      if (url === this.#llmsTxt && status !== 429 && !headers['retry-after']) return undefined;
      if (url === this.#guessed && !isRetryable) return undefined;
      return {
        message: `HTTP ${status}`,
        isRetryable,
        retryAfterMs: retryAfterMs(headers['retry-after'], clock.now()),
      };
    } catch (error) {
      const { reason, message } = skipReasonFor(error);
      if (reason === 'too-large') return void this.walk.onLimit(url, message);
      return { message, isRetryable: reason === 'network' || reason === 'timeout' };
    }
  }

  async #take(url: string, base: string, batches: AsyncIterable<SitemapEntry[]>): Promise<void> {
    let [count, isFull] = [0, false];
    for await (const entries of batches) {
      const pages = entries.flatMap((entry) =>
        entry.kind === 'page' ? resolve(entry.url, base).map((each) => ({ ...entry, url: each })) : [],
      );
      this.walk.onPages(pages, url);
      for (const entry of entries) {
        for (const child of entry.kind === 'sitemap' ? resolve(entry.url, base) : []) {
          if (this.#sitemaps.size < LIMITS.sitemapsPerSite) this.#sitemaps.add(child);
          else isFull ||= !this.#sitemaps.has(child);
        }
      }
      count += pages.length;
      if (count > LIMITS.sitemapUrls) throw new TooLargeError(`it lists more than ${LIMITS.sitemapUrls} URLs`);
    }
    if (isFull) throw new TooLargeError(`the site has more than ${LIMITS.sitemapsPerSite} sitemaps`);
  }
}

export const walkSitemaps = (origin: string, rules: RobotsRules, walk: SitemapWalk): Promise<void> =>
  new SitemapWalker(origin, rules, walk).readAll();
