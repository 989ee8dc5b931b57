import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { wordFile } from '../outputs/office-files.js';
import { pdfFile } from '../outputs/pdf-file.js';
import { crawlSite } from '../rig/dowser.js';
import { type Asked, anchors, doc, js, serve } from '../rig/site.js';

const untyped =
  (body: string | Buffer) =>
  ({ response }: Asked) =>
    void response.end(body);

describe.each(['always', 'never'] as const)('with --render %s', (render) => {
  test('reads what a response holds, whatever its headers leave out or get wrong', async () => {
    const texts = {
      gbk: '水獭在河岸的树根下筑巢，夜里出来捕鱼，白天很少露面。',
      'windows-1252': 'La loutre pêche près de l’écluse, même en été.',
      'utf-8': 'La loutre déjà vue, 水獭。',
    };
    const routes = {
      '/as-html': { body: pdfFile(['tide table']) },
      '/word-as-html': { body: wordFile(['mooring form'], '/') },
      '/untyped': untyped(pdfFile(['lock hours'])),
      '/untyped-page': untyped('<!doctype html><title>Old</title><p>ferry times'),
      '/about-pdf': '<title>Marks</title><p>%PDF-1.7 begins a file',
      ...Object.fromEntries(
        Object.entries(texts).map(([name, text]) => [
          `/${name}`,
          { type: 'text/html', body: iconv.encode(`<p>${text}`, name) },
        ]),
      ),
    };
    const site = await serve({ ...routes, '/': doc('home', anchors(Object.keys(routes))) });
    const { at } = await crawlSite(site, { render, explore: false });
    expect(Object.keys(routes).map((path) => at(path).text)).toEqual([
      ...['tide table', 'mooring form\nSee also', 'lock hours', 'ferry times', '%PDF-1.7 begins a file'],
      ...Object.values(texts),
    ]);
    for (const path of ['/as-html', '/untyped'])
      expect(at(path)).toMatchObject({ contentType: 'application/pdf', file: expect.stringMatching(/\.pdf$/) });
  });
});

test('follows routes with no slash from a seed that is one, and leaves anchors alone', async () => {
  const app =
    js(`const next = { 'Bank:side=left': 'view=holt', 'view=holt': 'cubs/first', 'cubs/first': 'Bank:side=left' };
    (onhashchange = () => { if (!location.hash) history.replaceState(null, '', '#scroll=0');
      const route = location.hash.slice(1);
      view.innerHTML = '<h2>At ' + route + '</h2><a href="#' + (next[route] ?? '') + '">On</a> <a href="#Notes:first">Notes</a>' })()`);
  const site = await serve({ '/': `<title>App</title><div id=view></div><p id="Notes:first">Notes</p>${app}` });
  const { saved, at } = await crawlSite(site, { seeds: [site.url('/#Bank:side=left')] });
  expect(saved).toEqual(['/', '/#Bank:side=left', '/#cubs/first', '/#view=holt']);
  expect(at('/').finalUrl).toBe(site.url());
  for (const path of saved.slice(1)) expect(at(path).text).toContain(`At ${path.slice(2)}`);
});
