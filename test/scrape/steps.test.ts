// Rules with steps.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { resume } from '../../dist/index.js';
import { startRedis, startWorker } from '../cluster/rig.js';
import { crawlSite, resultsOf } from '../rig/dowser.js';
import { type Asked, anchors, anyPage, doc, JITTER_MS, js, movedTo, serve, shortestGap, text } from '../rig/site.js';

const row = (name: string) => `<li class=row><b>${name}</b> <a href="goods/${name}">see</a></li>`;
const ROWS = { item: '.row', extract: { name: 'b' } };
const SEARCH = [{ fill: { selector: '#q', value: '{each}' } }, { click: 'button' }];
const form = (action: string, more = '') =>
  `<form method=post action=${action} ${more}><input id=q name=q><button>Find</button></form>`;
const posted = async ({ request }: Asked) => new URLSearchParams(await bodyOf(request));
const posts = (site) => site.seen.filter(({ method }) => method === 'POST').map(({ path }) => path);

test('what the steps lead to is explored, and its text, links and items join the matched page', async () => {
  const more = (word: string) =>
    `<button type=button onclick="list.insertAdjacentHTML('beforeend', this.value); this.remove()" value='${row(`${word}-2`)}'>Load more</button>`;
  const site = await serve({
    '/': doc('home', anchors('/search', '/app', '/other')),
    '/search': doc(
      'search',
      `<form method=post action=/shop/results target=_blank onsubmit="return confirm('Sure?')"><input id=q name=q>
      <select id=sort name=sort><option>name<option value=price>By price</select><input type=checkbox name=stock>
      <button hidden>Find</button><button>Find</button></form>`,
    ),
    '/shop/results': async (asked) => {
      const sent = await posted(asked);
      const word = sent.get('q');
      return doc(
        'results',
        `<p>${word} by ${sent.get('sort')}, ${sent.get('stock')}</p><ul id=list>${row(word) + more(word)}</ul>`,
      );
    },
    '/app': doc(
      'app',
      `<input id=q><ul id=list>${row('first')}</ul>${js(`q.onkeydown = async ({ key }) => key == 'Enter' &&
        (list.innerHTML = await (await fetch('/api', { method: 'POST', body: q.value })).text())`)}`,
    ),
    '/api': async ({ request }) => text(row(await bodyOf(request)), 100),
    '/other': doc('other', form('/never')),
    rest: anyPage,
  });
  const choices = [{ select: { selector: '#sort', value: 'By price' } }, { check: '[name=stock]' }];
  const rules = [
    {
      match: '/search$',
      ...ROWS,
      each: ['kettle', '茶壶'],
      steps: [SEARCH[0], ...choices, { click: 'button:has-text("Find")' }],
    },
    { match: '/app$', ...ROWS, each: [2024, 'b'], steps: [SEARCH[0], { press: 'Enter' }, { waitFor: '.row' }] },
  ];
  const { at, status } = await crawlSite(site, { rules });
  const names = (path: string) => at(path).items?.map(({ name }) => name);
  expect(at('/search')).toMatchObject({ state: 'done', title: 'search', finalUrl: site.url('/search') });
  expect(names('/search')).toEqual(['kettle', 'kettle-2', '茶壶', '茶壶-2']);
  expect(at('/search').text).toMatch(/kettle by price, on.*茶壶 by price, on/s);
  expect(at('/shop/goods/kettle-2').state).toBe('done');
  expect(names('/app')).toEqual(['first', '2024', 'b']);
  expect(posts(site).sort()).toEqual(['/api', '/api', '/shop/results', '/shop/results']);
  expect([status.omissions, status.unmatched]).toEqual([[], []]);
});

test('a step that fails names its rule, its selector and a screenshot, and is not taken again', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /closed'),
    '/': doc('home', anchors('/missing', '/robots', '/dead', '/error', '/some')),
    '/missing': doc('missing'),
    '/robots': doc('robots', form('/closed')),
    '/dead': doc('dead', form('/away')),
    '/error': doc('error', form('/broken')),
    '/some': doc('some', form('/results')),
    '/away': movedTo('http://127.0.0.1:1/'),
    '/broken': { status: 500, body: 'broken' },
    '/results': async (asked) => ((await posted(asked)).get('q') === 'a' ? { status: 500 } : doc('results', row('b'))),
    rest: anyPage,
  });
  const rules = [
    { match: '/(some|missing)$', ...ROWS, each: ['a', 'b'], steps: SEARCH },
    { match: '/(robots|dead|error)$', steps: [{ click: 'button' }] },
  ];
  const { at, dir } = await crawlSite(site, { rules, timeout: '4s' });
  const { state, message, screenshot } = at('/missing');
  expect(state).toBe('failed');
  expect(message).toBe(`step 1 (fill #q) of the rule /(some|missing)$ failed: nothing matches it; see ${screenshot}`);
  expect(site.count('/missing')).toBe(1);
  expect(at('/robots')).toMatchObject({ reason: 'robots', message: expect.stringContaining('robots.txt forbids') });
  expect(at('/dead')).toMatchObject({ state: 'failed', message: expect.stringContaining('127.0.0.1:1') });
  expect(at('/error')).toMatchObject({ reason: 'http-error', message: expect.stringContaining('/broken: HTTP 500') });
  expect(at('/some')).toMatchObject({ items: [{ name: 'b' }], cutShort: expect.stringContaining('failed for "a"') });
  for (const path of ['/missing', '/some']) expect(existsSync(join(dir, at(path).screenshot))).toBe(true);
  expect(posts(site).sort()).toEqual(['/away', '/broken', '/results', '/results']);
});

test("stored rules hold at resume and on a cluster, where steps keep to the host's pace", async () => {
  const site = await serve({
    '/': doc('home', anchors('/p1', '/p2', '/p3')),
    '/p1': doc('search', form('/p8')),
    '/p8': async (asked) => movedTo(`/p9?q=${(await posted(asked)).get('q')}`, 303),
    '/p9': ({ url }) => doc('results', `<li class=row><b>${url.searchParams.get('q')}</b>`),
    '/p2': doc(
      'late',
      js(
        `addEventListener('load', () => setInterval(() => (window.n = (window.n ?? 0) + 1) == 6 && document.body.append(document.createElement('hr')), 300))`,
      ),
    ),
    rest: anyPage,
  });
  const rules = [
    { match: '/p1$', ...ROWS, each: ['a', 'b'], steps: SEARCH },
    { match: '/p2$', waitFor: 'hr', item: 'hr' },
  ];
  const { dir } = await crawlSite(site, { rules, maxPages: 1 });
  const redis = await startRedis();
  await Promise.all([startWorker(redis.url, { name: 'one' }), startWorker(redis.url, { name: 'two' })]);
  site.seen.length = 0;
  await resume(dir, { redis: redis.url, maxPages: 9, delay: 300 }).finished;
  const { at } = resultsOf(dir, site);
  expect(at('/p1').items).toEqual([{ name: 'a' }, { name: 'b' }]);
  expect(at('/p2').items).toHaveLength(1);
  expect(shortestGap(site, /^\/p\d/)).toBeGreaterThan(300 - JITTER_MS);
});
