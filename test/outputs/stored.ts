import { type CrawlOptions, openCrawl } from '../../dist/index.js';
import { onTestFinished } from '../rig/cleanup.js';
import { crawlSite } from '../rig/dowser.js';
import { anchors, doc, type Route, serve } from '../rig/site.js';

export function opened(dir: string) {
  const stored = openCrawl(dir);
  onTestFinished(() => stored.close());
  return stored;
}

/** Crawls these routes, over plain HTTP unless told otherwise. If there is no home page, one links to them all. */
export async function crawled(routes: Record<string, Route>, options: CrawlOptions = {}) {
  routes['/'] ??= doc('home', `<nav>${anchors(Object.keys(routes).filter((key) => key.startsWith('/')))}</nav>`);
  const site = await serve(routes);
  const results = await crawlSite(site, { render: 'never', retries: 0, ...options });
  const pathsOf = (found: Iterable<{ url: string }>) => [...found].map(({ url }) => url.replace(site.url(''), ''));
  return { ...results, site, stored: opened(results.dir), pathsOf };
}
