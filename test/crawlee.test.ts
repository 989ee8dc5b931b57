// What the pool leans on in Crawlee. Each of these must be looked at when Crawlee is upgraded.
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { crawlee } from '../dist/fetch/crawlee.js';
import { crawlSite } from './rig/dowser.js';
import { anchors, doc, js, numbered, serve } from './rig/site.js';

test('Crawlee has the protected steps that the pool overrides and calls', () => {
  const { prototype } = crawlee.PlaywrightCrawler;
  for (const name of ['_init', '_runRequestHandler', 'teardown'])
    expect(prototype).toHaveProperty(name, expect.any(Function));
  expect(crawlee.LocalEventManager.prototype).toHaveProperty('emitSystemInfoEvent', expect.any(Function));
  expect(crawlee.AutoscaledPool.prototype).toHaveProperty('notify', expect.any(Function));
});

test("Crawlee's proxy is not listening, and proxy-chain is left as it was found", () => {
  const fromPool = createRequire(createRequire(import.meta.url).resolve('@crawlee/browser-pool'));
  expect(String(fromPool('proxy-chain').Server.prototype.listen)).toContain('this.server.listen');
  expect(process.getActiveResourcesInfo()).not.toContain('TCPServerWrap');
});

test('Crawlee neither retries, nor overshoots a budget, nor opens a tab for each page', async () => {
  const site = await serve({
    '/': doc('home', anchors('/refused', numbered('/p', 30))),
    '/refused': { status: 403, body: doc('no') },
    rest: ({ url }) => doc(url.pathname, js('document.title = history.length')),
  });
  const { saved, at } = await crawlSite(site, { maxPages: 12, strategy: 'bfs', concurrency: 3, render: 'always' });
  expect(site.count('/refused')).toBe(1);
  expect(site.paths(/^\/(p|refused|$)/)).toHaveLength(12);
  // A tab's history grows with each page, so no length comes more often than there are tabs.
  const lengths = saved.map((path) => at(path).title);
  expect(Math.max(...lengths.map((each) => lengths.filter((other) => other === each).length))).toBeLessThanOrEqual(3);
});
