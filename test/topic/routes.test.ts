import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { doc, js, numbered, prose, serve } from '../rig/site.js';

const SECTIONS = numbered('', 40).map((at) => prose(`section ${at}`, 1));

/** An app that draws each hash route from the server's view of it. */
function serveApp(hrefs: string[], viewOf: (route: string) => string) {
  const menu = hrefs.map((href) => `<a href="${href}">entry</a>`).join(' ');
  const draw = `(onhashchange = async () => {
    view.innerHTML = await (await fetch('/view?' + encodeURIComponent(location.hash))).text();
  })()`;
  return serve({
    '/': `<!doctype html><title>Manual</title><nav>${menu}</nav><main id="view"></main>${js(draw)}`,
    '/view': ({ url }) => viewOf(decodeURIComponent(url.search.slice(1))),
  });
}

const chapter = (route: string) =>
  doc(route.split('?')[0] || 'home', SECTIONS.map((name) => `<h2>${name}</h2>`).join(''));
const OPTIONS = { render: 'always', explore: false, concurrency: 2 } as const;

test('anchors within hash routes are soon left alone, and the bare routes are saved', { timeout: 90_000 }, async () => {
  const routes = ['#/one', '#/two', '#/three'];
  const hrefs = routes.flatMap((route) => SECTIONS.map((name) => `${route}?id=${name}`));
  const site = await serveApp([...hrefs, ...SECTIONS.map((name) => `#/three#${name}`)], chapter);
  const crawl = await crawlSite(site, OPTIONS);
  expect(crawl.saved).toEqual(['/', '/#/one', '/#/three', '/#/two']);
  expect(crawl.at(`/#/two?id=${SECTIONS[30]}`)).toMatchObject({ reason: 'duplicate', duplicateOf: site.url('/#/two') });
  expect(site.paths(/^\/view.*id/).length).toBeLessThanOrEqual(8);
});

test('a parameter that chooses the content of one route is kept, though it is an anchor in others', {
  timeout: 90_000,
}, async () => {
  const animals = ['otter', 'heron', 'vole'].map((name) => `#/animal?id=${name}`);
  const hrefs = ['#/one', ...SECTIONS.slice(0, 6).map((name) => `#/one?id=${name}`), ...animals];
  const site = await serveApp(hrefs, (route) => (route.startsWith('#/animal') ? doc(route) : chapter(route)));
  const { saved } = await crawlSite(site, { ...OPTIONS, strategy: 'bfs' });
  expect(saved).toEqual(expect.arrayContaining(animals.map((route) => `/${route}`)));
});
