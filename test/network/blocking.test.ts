import { expect, test } from 'vitest';
import { startCrawl } from '../../dist/crawl/start.js';
import type { CrawlOptions } from '../../dist/index.js';
import { crawlSite, resultsOf, scratch } from '../rig/dowser.js';
import { anchors, doc, js, serve } from '../rig/site.js';

const script = (body: string) => ({ type: 'text/javascript', body });
/** Every name leads to this machine. */
const resolver = async () => [{ address: '127.0.0.1', family: 4, kind: 'loopback' } as const];

async function crawlWithTracker(body: (tag: string) => string, options: CrawlOptions = {}) {
  const tracker = await serve({ '/a.js': script(`document.body.append('by the tracker')`) });
  const site = await serve({
    '/': body(`<script src="http://ad.doubleclick.net:${tracker.port}/a.js"></script>`),
  });
  const running = startCrawl({ seeds: [site.url()], out: scratch(), delay: 0, ...options }, { resolver });
  await running.finished;
  return { page: resultsOf(running.dir, site).at('/'), asked: tracker.count('/a.js') };
}

test("a tracker is left out, unless the crawl keeps the page's look or the user wants it", async () => {
  const counts = [];
  for (const options of [{}, { screenshot: true }, { trackers: 'load' }] as const)
    counts.push((await crawlWithTracker((tag) => doc('home', tag), options)).asked);
  expect(counts).toEqual([0, 1, 1]);
});

test('a page that is blank without its tracker is loaded again with it', async () => {
  expect((await crawlWithTracker((tag) => `<body>${tag}`)).page).toMatchObject({
    state: 'done',
    text: 'by the tracker',
  });
});

test('--block keeps out what a page loads, and no page', async () => {
  const site = await serve({
    '/': doc('home', `<script src="/ads/a.js"></script>${js(`fetch('/ads/count')`)}${anchors('/ads/prices')}`),
    '/ads/prices': doc('prices'),
  });
  const { saved, at } = await crawlSite(site, { block: '/ads/', render: 'always' });
  expect([saved, site.paths(/ads/), at('/').cutShort]).toEqual([['/', '/ads/prices'], ['/ads/prices'], undefined]);
});
