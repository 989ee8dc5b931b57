/** What a site tells crawlers through robots.txt and its sitemaps, applied to the frontier. */
import type { Options } from '../config/options.js';
import type { Notice } from '../crawl/events.js';
import type { Frontier } from '../frontier/frontier.js';
import type { SkipReason } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { RobotsAnswer, RobotsCache } from '../robots/cache.js';
import { RobotsRules } from '../robots/rules.js';
import { walkSitemaps } from '../robots/sitemaps.js';
import type { Store } from '../store/store.js';
import type { Discovery } from './discovery.js';

export interface SiteFileParts {
  readonly store: Pick<Store, 'db' | 'meta'>;
  readonly frontier: Frontier;
  readonly discovery: Discovery;
  readonly client: HttpClient;
  readonly robots: RobotsCache;
  readonly signal: AbortSignal;
  changed(): void;
  failed(error: unknown): void;
  notice(notice: Notice): void;
}

export type SiteFileRules = Pick<Options, 'ignoreRobots' | 'sitemap' | 'depth' | 'scope' | 'timeout'>;

export class SiteFiles {
  readonly #sitemapsBegun: Set<string>;
  #walks = 0;

  constructor(
    private readonly parts: SiteFileParts,
    private readonly rules: SiteFileRules,
  ) {
    this.#sitemapsBegun = new Set(parts.store.meta.get('sitemapsRead'));
  }

  get isReadingSitemaps(): boolean {
    return this.#walks > 0;
  }

  /** Whether robots.txt lets a URL be asked for. While that is `unknown`, the URL's lane is held. */
  check(url: URL): SkipReason | 'allowed' | 'unknown' {
    if (this.rules.ignoreRobots) return 'allowed';
    const { robots, frontier, changed } = this.parts;
    const answer = robots.peek(url.origin);
    if (!answer) {
      const release = frontier.hold(url.host);
      void robots.load(url.origin).then(release).then(changed);
      return 'unknown';
    }
    if ('rules' in answer) frontier.slowDown(url.host, { delayMs: answer.rules.crawlDelayMs });
    return refusalBy(answer, url.href) ?? 'allowed';
  }

  /** Starts to read an origin's sitemaps, unless this crawl has done so or has no use for them. */
  readSitemaps(origin: string): void {
    const { sitemap, depth, scope } = this.rules;
    if (sitemap === 'skip' || depth === 0 || scope === 'page' || this.#sitemapsBegun.has(origin)) return;
    this.#sitemapsBegun.add(origin);
    this.#walks++;
    void this.#walk(origin)
      .catch(this.parts.failed)
      .finally(() => {
        this.#walks--;
        this.parts.changed();
      });
  }

  async #walk(origin: string): Promise<void> {
    const { store, robots, frontier, discovery, client, signal, changed, failed, notice } = this.parts;
    const { ignoreRobots, timeout } = this.rules;
    const answer = await robots.load(origin);
    if (signal.aborted || ('refusal' in answer && !ignoreRobots)) return;
    const rules = 'rules' in answer ? answer.rules : new RobotsRules('');
    await walkSitemaps(origin, rules, {
      client,
      signal,
      timeoutMs: timeout,
      delayMs: Math.max(frontier.delayOf(new URL(origin).host), ignoreRobots ? 0 : rules.crawlDelayMs),
      allows: async (url) => ignoreRobots || !refusalBy(await robots.load(new URL(url).origin), url),
      onPages(urls): void {
        try {
          if (!signal.aborted) store.db.transaction(() => discovery.addListed(urls));
        } catch (error) {
          failed(error);
        }
        changed();
      },
      onProblem: (url, problem) => notice({ url, message: `this sitemap could not be read: ${problem}` }),
    });
    if (!signal.aborted) store.meta.set({ sitemapsRead: [...(store.meta.get('sitemapsRead') ?? []), origin] });
  }
}

export function refusalBy(answer: RobotsAnswer, href: string): SkipReason | undefined {
  if ('refusal' in answer) return answer.refusal;
  const line = answer.rules.forbiddenBy(href);
  return line ? { reason: 'robots', message: `robots.txt forbids it, ${line}` } : undefined;
}
