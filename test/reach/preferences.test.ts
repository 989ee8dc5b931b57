import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { type Asked, anchors, doc, js, numbered, serve } from '../rig/site.js';

const LESSONS = numbered('/lesson', 6);
const languageOf = ({ request }: Asked) => /lang=(\w+)/.exec(request.headers.cookie ?? '')?.[1] ?? 'en';
const lesson = (asked: Asked) => doc(`${asked.url.pathname} in ${languageOf(asked)}`);
const setting = (cookie: string, headers = {}) => ({ 'set-cookie': `${cookie}; Path=/`, ...headers });

test.each(['always', 'never'] as const)(
  "with --render %s, a cookie that repeats a link's address holds for that visit alone",
  async (render) => {
    const site = await serve({
      '/': doc('home', anchors('/enter', '/scripted?lang=de', '/switch?to=fr', '/own/es', LESSONS)),
      '/enter': { body: doc('Enter', anchors('/later')), headers: setting('ticket=k7') },
      // This one keeps its tab, and its cookie, while the lessons load.
      '/scripted': doc('German', js(`document.cookie = 'lang=de'; fetch('/slow')`)),
      '/slow': { type: 'text/plain', body: 'ok', afterMs: 1500 },
      '/switch': { status: 302, headers: setting('lang=fr', { location: '/lesson5' }) },
      '/own/es': (asked) =>
        languageOf(asked) === 'es'
          ? lesson(asked)
          : { status: 302, headers: setting('lang=es', { location: '/own/es?set' }) },
      rest: lesson,
    });
    const { records, at } = await crawlSite(site, { render, strategy: 'bfs', concurrency: 3, explore: false });
    const titles = records.flatMap(({ title }) => (title?.startsWith('/lesson') ? title : []));
    expect(titles.sort()).toEqual(LESSONS.map((path) => `${path} in en`));
    expect(at('/own/es').title).toBe('/own/es in es');
    expect(site.seen.findLast(({ path }) => path === '/later')?.headers.cookie).toBe('ticket=k7');
  },
);

test("a seed's choice holds for the crawl, and comes back after a link's", async () => {
  const site = await serve({
    '/': { body: doc('home', anchors('/switch?to=de', '/lesson')), headers: setting('lang=fr') },
    '/switch': { status: 302, headers: setting('lang=de', { location: '/lesson' }) },
    rest: lesson,
  });
  const { records } = await crawlSite(site, {
    seeds: [site.url('/?lang=fr')],
    render: 'always',
    strategy: 'bfs',
    concurrency: 1,
  });
  expect(records.flatMap(({ title }) => title ?? [])).toEqual(['home', '/lesson in fr']);
});
