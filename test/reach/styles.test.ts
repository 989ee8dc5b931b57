import { expect, test } from 'vitest';
import { convertPage } from '../../dist/export/markdown/convert.js';
import { crawlSite } from '../rig/dowser.js';
import { anchors, doc, js, numbered, serve } from '../rig/site.js';

test('text that a press shows by a class alone is content on every page, and text that nothing shows is not', async () => {
  const paths = numbered('/faq', 8);
  const site = await serve({
    '/': doc('home', anchors(paths)),
    rest: ({ url }) =>
      doc(
        url.pathname,
        `<div id=ask>Why?</div><p>Between</p><p id=answer class=off>Because of ${url.pathname}</p><p class=off>Saving failed</p>
        ${js(`ask.onclick = () => answer.classList.toggle('off')`)}`,
        '<style>.off { display: none }</style>',
      ),
  });
  const { at } = await crawlSite(site, { concurrency: 1 });
  for (const path of paths) {
    expect(at(path).mainText).toContain(`Because of ${path}`);
    expect(at(path).mainText).not.toContain('Saving failed');
  }
});

test('a page that came by plain HTTP hides and strikes what its style sheet would', async () => {
  const paths = numbered('/good', 30);
  const isNew = (path: string) => path.endsWith('27');
  const isSold = (path: string) => /2[58]$/.test(path);
  const site = await serve({
    '/': doc('home', anchors(paths)),
    '/shop.css': {
      type: 'text/css',
      body: '.out, .sold .in { display: none } .sold .out { display: inline } .was { text-decoration: line-through } @media screen { .draft { display:none } }',
    },
    rest: ({ url }) =>
      doc(
        url.pathname,
        `<div class="good ${isSold(url.pathname) ? 'sold' : ''}"><p class=stock><b class=in>In stock</b> <b class=out>Sold out</b></p></div><p><span class=was>48</span> 39</p>${isNew(url.pathname) ? '<p class=draft>Not for sale yet' : ''}`,
        '<link rel=stylesheet href=/shop.css>',
      ),
  });
  const { at } = await crawlSite(site, { extract: { stock: '.stock' }, strategy: 'bfs', concurrency: 1 });
  expect(paths.map((path) => at(path).fields?.stock)).toEqual(
    paths.map((path) => (isSold(path) ? 'Sold out' : 'In stock')),
  );
  for (const path of paths) expect(convertPage({ ...at(path), nameFor: String }).markdown).toContain('~~48~~ 39');
  expect(at(paths.find(isNew)).mainText).not.toContain('Not for sale');
  expect(paths.filter((path) => at(path).fetchedBy === 'http').length).toBeGreaterThan(20);
});
