/** Walks a site's sitemaps, from robots.txt and the usual place, through their indexes. */
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf } from '../errors.js';
import { LIMITS, TooLargeError } from '../limits.js';
import { type HttpClient, withTimeout } from '../net/http-client.js';
import { normalise } from '../urls/normalise.js';
import type { RobotsRules } from './rules.js';
import { parseSitemap } from './sitemap-parser.js';

export interface SitemapWalk {
  readonly client: HttpClient;
  readonly timeoutMs: number;
  /** The pause before each sitemap but the first. */
  readonly delayMs: number;
  readonly signal: AbortSignal;
  /** Whether robots.txt lets the crawler fetch a sitemap. */
  allows(url: string): Promise<boolean>;
  onPages(urls: readonly string[], sitemap: string): void;
  onProblem(sitemap: string, message: string): void;
}

export async function walkSitemaps(origin: string, rules: RobotsRules, walk: SitemapWalk): Promise<void> {
  const usual = `${origin}/sitemap.xml`;
  const resolve = (url: string, base: string): string[] => [normalise(URL.parse(url, base)?.href ?? '') ?? []].flat();
  const named = new Set(rules.sitemaps.flatMap((url) => resolve(url, origin)));
  // A set's loop also visits what is added to it meanwhile, and each entry once, so an index may name itself.
  const sitemaps = new Set([...named, usual]);

  const read = async (url: string, signal: AbortSignal): Promise<void> => {
    const { status, body, url: base } = await walk.client.follow(url, signal);
    try {
      if (status !== 200 && url === usual && !named.has(usual)) return;
      if (status !== 200) throw new Error(`HTTP ${status}`);
      let count = 0;
      for await (const entries of parseSitemap(body)) {
        const pages = entries.flatMap((entry) => (entry.kind === 'page' ? resolve(entry.url, base) : []));
        walk.onPages(pages, url);
        for (const entry of entries) {
          if (entry.kind !== 'sitemap' || sitemaps.size >= LIMITS.sitemapsPerSite) continue;
          for (const child of resolve(entry.url, base)) sitemaps.add(child);
        }
        count += pages.length;
        if (count > LIMITS.sitemapUrls) throw new TooLargeError(`it lists more than ${LIMITS.sitemapUrls} URLs`);
      }
    } finally {
      body.destroy();
    }
  };

  let isFirst = true;
  for (const url of sitemaps) {
    if (walk.signal.aborted) return;
    try {
      if (!named.has(url) && !(await walk.allows(url))) continue;
      if (!isFirst) await sleep(walk.delayMs, undefined, { signal: walk.signal });
      isFirst = false;
      await withTimeout(walk.timeoutMs, walk.signal, (signal) => read(url, signal));
    } catch (error) {
      if (!walk.signal.aborted) walk.onProblem(url, causeOf(error));
    }
  }
}
