import { describe, expect, test } from 'vitest';
import { crawlSite } from './rig/dowser.js';
import { anchors, anyPage, doc, movedTo, serve } from './rig/site.js';

const HTTP = { render: 'never' } as const;

describe('a crawl', () => {
  test('resolves links against <base>', async () => {
    const site = await serve({ '/': doc('home', anchors('next'), '<base href="/shop/">'), rest: anyPage });
    expect((await crawlSite(site, HTTP)).saved).toEqual(['/', '/shop/next']);
  });

  test('asks once for the many spellings of a page', async () => {
    const spellings = ['/p#top', '/x/../p', '/%70', '/p?fbclid=1', '/p?view=wide'];
    const site = await serve({ '/': doc('home', anchors(spellings)), rest: anyPage });
    await crawlSite(site, { ...HTTP, ignoreParam: ['view'] });
    expect(site.paths(/^\/(p|%)/)).toEqual(['/p']);
  });

  test('passes over links that are no web addresses, or too long', async () => {
    const long = `/${'w'.repeat(8100)}`;
    const junk = ['http://[bad', 'mailto:a@site.test', 'javascript:go()', 'file:///x', long];
    const site = await serve({ '/': doc('home', anchors(junk, '\n /good ')), rest: anyPage });
    const crawl = await crawlSite(site, HTTP);
    expect([crawl.saved, crawl.records.length, crawl.at(long).reason]).toEqual([['/', '/good'], 3, 'too-large']);
  });

  test('takes in the host that a seed redirects to, and no host that a link does', async () => {
    const outside = await serve({ rest: anyPage });
    const landing = await serve({
      '/': doc('home', anchors('/in', '/out')),
      '/out': movedTo(outside.url()),
      rest: anyPage,
    });
    const crawl = await crawlSite(await serve({ '/': movedTo(landing.url()) }), HTTP);
    expect([crawl.at(landing.url('/in')).state, crawl.at(landing.url('/out')).reason]).toEqual([
      'done',
      'out-of-scope',
    ]);
    expect(outside.seen).toEqual([]);
  });

  test('saves one record for several redirects to one page', async () => {
    const site = await serve({
      '/': doc('home', anchors('/a', '/b', '/c')),
      '/a': movedTo('/b'),
      '/b': movedTo('/c'),
      rest: anyPage,
    });
    const { records } = await crawlSite(site, HTTP);
    expect(records.filter(({ state }) => state === 'done').map(({ finalUrl }) => finalUrl)).toEqual([
      site.url(),
      site.url('/c'),
    ]);
  });
});
