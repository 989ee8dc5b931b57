import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, numbered, prose, serve, text } from '../rig/site.js';

const xml = (body: string) => ({ type: 'application/xml', body: `<?xml version="1.0"?>${body}` });
const urlset = (urls: string[]) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;

test('follows links in closed shadow roots, foreign frames, image maps, rel=next and small GET forms', async () => {
  const foreign = await serve({ '/frame': () => doc('framed', anchors(site.url('/from-frame'))) }, '127.0.0.2');
  const site = await serve({
    '/': doc(
      'home',
      `<div id="host"></div><iframe src="${foreign.url('/frame')}"></iframe><map name="m"><area href="/area"></map>
      <form action="/find"><input type="radio" name="size" value="s"><input type="radio" name="size" value="l"></form>
      <form action="/send" method="post"><select name="to"><option>a</option></select></form>
      ${js(`host.attachShadow({ mode: 'closed' }).innerHTML = '<a href="/sha' + 'dow">in</a>'`)}`,
      '<link rel="next" href="/next">',
    ),
    rest: anyPage,
  });
  const { saved } = await crawlSite(site);
  expect(saved).toEqual(['/', '/area', '/find?size=l', '/find?size=s', '/from-frame', '/next', '/shadow']);
});

test('takes hash routes for pages, and anchors for places in them', async () => {
  const views = { '#/one': prose('one'), '#!/two': prose('two') };
  const draw = `(onhashchange = () => (view.textContent = ${JSON.stringify(views)}[location.hash] ?? ''))()`;
  const site = await serve({
    '/': doc('app', `${anchors('#/one', '#!/two', '#view')}<main id="view"></main>${js(draw)}`),
  });
  const { saved, at } = await crawlSite(site);
  expect(saved).toEqual(['/', '/#!/two', '/#/one']);
  expect(at('/#/one').mainText).toBe(`app\n${prose('app')}\n${views['#/one']}`);
});

test('reads sitemap indexes, gzip, text, RSS and Atom, and a broken one costs only itself', async () => {
  const maps = ['broken.xml', 'packed.xml.gz', 'list.txt', 'feed.rss', 'feed.atom'];
  const site = await serve({
    '/robots.txt': () => text(`Sitemap: ${site.url('/index.xml')}`),
    '/index.xml': () =>
      xml(
        `<sitemapindex>${maps.map((name) => `<sitemap><loc>${site.url(`/${name}`)}</loc></sitemap>`).join('')}</sitemapindex>`,
      ),
    '/broken.xml': { type: 'application/gzip', body: Buffer.from([0x1f, 0x8b, 8, 1, 2, 3, 4, 5, 6, 7, 8, 9, 255]) },
    '/packed.xml.gz': () => ({ type: 'application/gzip', body: gzipSync(urlset([site.url('/packed')])) }),
    '/list.txt': () => text(`\ufeff${site.url('/listed')}\r\n`),
    '/feed.rss': () => xml(`<rss><channel><item><link>${site.url('/rss')}</link></item></channel></rss>`),
    '/feed.atom': () => xml(`<feed><entry><link href="${site.url('/atom')}"/></entry></feed>`),
    rest: anyPage,
  });
  const { saved } = await crawlSite(site, { render: 'never' });
  expect(saved).toEqual(['/', '/atom', '/listed', '/packed', '/rss']);
});

test('spends a small budget on linked pages before those that only a sitemap names', async () => {
  const site = await serve({
    '/': { body: doc('home', anchors('/a')), afterMs: 200 },
    '/a': doc('a', anchors('/a/deep/down')),
    '/sitemap.xml': () => xml(urlset(numbered('/listed', 50).map(site.url))),
    rest: anyPage,
  });
  const { saved } = await crawlSite(site, { render: 'never', maxPages: 3 });
  expect(saved).toEqual(['/', '/a', '/a/deep/down']);
});
