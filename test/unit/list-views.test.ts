// Sort and filter links.
import { expect, test } from 'vitest';
import { cannedCrawl } from '../rig/canned.js';
import { anchors, doc, numbered, prose } from '../rig/site.js';

/** A list of 40 in pages of 10, which can be sorted and filtered. Its links carry the way back. */
function shop(goods: (n: number) => string, name: (n: number) => string) {
  const all = Array.from({ length: 40 }, (_, n) => n);
  return ({ pathname, search, searchParams: query }: URL) => {
    if (pathname !== '/') return doc(`goods ${pathname} ${query.get('id')}`);
    const turned = (key: string) => (value: string) =>
      `/?${new URLSearchParams({ ...Object.fromEntries(query), [key]: value })}`;
    const controls = [
      ...['sort', 'colour', 'size'].flatMap((key) => numbered('', 4).map(turned(key))),
      ...['1', '2', '3'].map(turned('page')),
    ];
    const kept = all.filter((n) => String(n % 4) === (query.get('colour') ?? String(n % 4)));
    const shown = (Number(query.get('sort')) % 2 ? kept.toReversed() : kept)
      .slice(10 * Number(query.get('page')))
      .slice(0, 10);
    const href = (n: number) =>
      goods(n) + (search && `${goods(n).includes('?') ? '&' : '?'}back=${encodeURIComponent(search)}`);
    const rows = shown.map((n) => `<tr><td><a href="${href(n)}">${name(n)}</a>`).join('');
    return `<title>Shop</title><nav>${anchors(controls)}</nav><table>${rows}</table><p>${kept.length} results`;
  };
}

test.each([
  ['in the path', (n: number) => `/goods/${n}`, (n: number) => prose(n, 3)],
  [
    'in the query, in Chinese',
    (n: number) => `/goods?id=${n}`,
    (n: number) => `青花瓷${String.fromCodePoint(0x5668 + n)}茶壶`,
  ],
])('sorts and filters leave the budget to the goods, whose ids are %s', async (_where, goods, name) => {
  const crawl = cannedCrawl({ maxPages: 90 });
  await crawl.run(shop(goods, name), 4);
  const reached = crawl.asked.flatMap((path) => /^\/goods\D+(\d+)/.exec(path)?.[1] ?? []);
  expect(new Set(reached).size).toBe(40);
  expect(crawl.paths('waiting').length).toBeGreaterThan(0);
});

test('filters whose labels differ from view to view leave the budget to goods that differ only in their numbers', async () => {
  const crawl = cannedCrawl({ maxPages: 60 });
  await crawl.run(({ pathname, search, searchParams: query }) => {
    if (pathname === '/') return doc('home', anchors('/list'));
    if (pathname !== '/list') return doc(`goods ${pathname}`);
    const turned = (key: string) => (value: string) =>
      `/list?${new URLSearchParams({ ...Object.fromEntries(query), [key]: value })}`;
    const views = ['sort', 'colour', 'size', 'page'].flatMap((key) => ['0', '1', '2'].map(turned(key)));
    const goods = numbered('/goods/', 30).slice(10 * Number(query.get('page')));
    const row = (path: string) => `<li><a href="${path}${search && `?back=${encodeURIComponent(search)}`}">${path}</a>`;
    return `<title>List</title><p>${anchors(views)}</p><ul>${goods.slice(0, 10).map(row).join('')}</ul>`;
  });
  expect(new Set(crawl.asked.flatMap((path) => /^\/goods.\d+/.exec(path) ?? [])).size).toBe(30);
});

test('pages that differ by a parameter and each bring something keep their place, and nothing is discarded', async () => {
  const crawl = cannedCrawl();
  const [views, articles] = [numbered('/?view=', 6), numbered('/?article=', 12)];
  await crawl.run(({ searchParams: query }) =>
    query.has('article')
      ? doc(`article ${query.get('article')}`)
      : doc('home', `${anchors(views, articles)}<p>${query}`),
  );
  expect(crawl.asked.filter((path) => articles.includes(path))).toEqual(articles);
  expect(crawl.asked.at(-1)).toMatch(/view/);
  expect(crawl.paths()).toEqual(['/', ...articles, ...views].sort());
});

test('a table whose columns can be hidden in any combination is not visited in all of them', async () => {
  const columns = [...'abcdefghij'];
  const crawl = cannedCrawl();
  await crawl.run(({ searchParams: query }) => {
    const hidden = query.getAll('hide');
    const shown = columns.filter((column) => !hidden.includes(column));
    const hiding = shown.map((column) => `/?hide=${[...hidden, column].sort().join('&hide=')}`);
    const rows = numbered('row', 12).map((row) => `<tr><td>${shown.map((each) => prose(row + each, 2)).join('<td>')}`);
    return `<title>Table</title><nav>${anchors(hiding)}</nav><table>${rows.join('')}</table>`;
  });
  expect(crawl.asked.length).toBeLessThan(2 ** columns.length / 4);
  expect(crawl.paths('waiting')).toEqual([]);
});

test('pages whose addresses combine parameters are all saved if each has words of its own', async () => {
  const articles = numbered('/?do=view&name=entry-', 80);
  const crawl = cannedCrawl();
  await crawl.run(({ search }) =>
    search ? `<title>Entry</title><p>${prose(search, 40)}` : doc('home', `<nav>${anchors(articles)}</nav>`),
  );
  expect(crawl.paths()).toHaveLength(81);
});
