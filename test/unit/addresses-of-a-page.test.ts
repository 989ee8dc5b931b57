// Which of the addresses that give one page the page is filed under.
import { expect, test } from 'vitest';
import { type Answer, cannedCrawl, SITE } from '../rig/canned.js';
import { anchors, doc, prose } from '../rig/site.js';

const canonical = (path: string) => `<link rel="canonical" href="${path}">`;
const article = (head: string, note = '', words = 200) =>
  `<title>Otter</title>${head}<main><h1>Otter</h1><p>${note}<p>${prose('otter', words)}</main>`;

async function crawled(linked: readonly string[], routes: Record<string, Answer>, options = {}) {
  const crawl = cannedCrawl({ strategy: 'bfs', ...options });
  await crawl.run(({ pathname }) => (pathname === '/' ? doc('home', anchors([...linked])) : (routes[pathname] ?? 404)));
  return crawl;
}

const wiki = (words?: number) => ({
  '/otter': article(canonical('/otter'), '', words),
  '/lutra': article(canonical('/otter'), '(Redirected from Lutra)', words),
  '/otters': article(canonical('/otter'), '(Redirected from Otters)', words),
  '/copy': article(canonical('/otter'), '', words),
  '/random': { to: '/otter' },
});

test.for([
  [['/otter', '/lutra', '/random', '/copy']],
  [['/lutra', '/otters', '/copy', '/otter']],
  [['/lutra', '/random', '/otter']],
  [['/random', '/lutra']],
  [['/lutra', '/otters']],
  [['/random']],
] as const)('an article that is linked as %s is saved once, under its canonical address', async ([linked]) => {
  const crawl = await crawled(linked, wiki());
  expect(crawl.paths()).toEqual(['/', '/otter']);
  expect(crawl.at('/otter')?.mainText).not.toContain('Redirected');
  for (const path of linked.filter((each) => each !== '/otter'))
    expect(crawl.at(path)).toMatchObject({ reason: 'duplicate', duplicateOf: `${SITE}/otter` });
  expect(crawl.asked.filter((path) => path === '/otter')).toHaveLength(1);
});

test('the alias of a brief article is a duplicate too, unless duplicates are kept', async () => {
  expect((await crawled(['/lutra', '/otter'], wiki(25))).paths()).toEqual(['/', '/otter']);
  const kept = await crawled(['/lutra', '/otter'], wiki(25), { keepDuplicates: true });
  expect(kept.paths()).toEqual(['/', '/lutra', '/otter']);
});

test('a lone alias is saved, and its canonical address is not asked for', async () => {
  const crawl = await crawled(['/lutra'], wiki());
  expect([crawl.paths(), crawl.asked]).toEqual(Array(2).fill(['/', '/lutra']));
});

test('a page that was reached by a redirect keeps the linked address until a page links to its own', async () => {
  const routes = { '/random': { to: '/otter' }, '/otter': article(''), '/a': doc('a', anchors('/b')) };
  const unlinked = await crawled(['/random', '/a'], { ...routes, '/b': doc('b') });
  expect(unlinked.at('/random')).toMatchObject({ state: 'done', finalUrl: `${SITE}/otter` });
  const linked = await crawled(['/random', '/a'], { ...routes, '/b': doc('b', anchors('/otter')) });
  expect(linked.paths()).toEqual(['/', '/a', '/b', '/otter']);
  expect(linked.at('/random')).toMatchObject({ duplicateOf: `${SITE}/otter`, parent: `${SITE}/`, depth: 1 });
  expect(linked.asked.filter((path) => path === '/otter')).toHaveLength(1);
});

test('a seed keeps its address', async () => {
  const crawl = cannedCrawl();
  await crawl.run(({ pathname }) => (pathname === '/' ? { to: '/otter' } : wiki()['/otter'] + anchors('/otter')));
  expect(crawl.paths()).toEqual(['/']);
});

test.for([
  ['near copies that name a page unlike them', (town: string) => article(canonical('/'), town)],
  ['pages with a paragraph of their own', (town: string) => article(canonical('/a'), prose(town, 30))],
  ['pages with a picture of their own', (town: string) => article(canonical('/a'), `<img src="${town}.jpg">`)],
  ['brief pages that differ in a word', (town: string) => article(canonical('/a'), town, 2)],
] as const)('a wrong canonical address loses none of %s', async ([, pageOf]) => {
  const crawl = await crawled(['/b', '/a', '/c'], { '/a': pageOf('Ely'), '/b': pageOf('Rye'), '/c': pageOf('Wem') });
  expect(crawl.paths()).toEqual(['/', '/a', '/b', '/c']);
});
