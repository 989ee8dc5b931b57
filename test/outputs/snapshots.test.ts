import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Zip from 'adm-zip';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { shot } from '../../dist/index.js';
import { command, scratch, startCommand } from '../rig/dowser.js';
import { anchors, doc, js, movedTo, serve, text } from '../rig/site.js';
import { browserPage } from './browser.js';
import { crawled } from './stored.js';

const RED = [255, 0, 0];
const square = {
  type: 'image/svg+xml',
  body: '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="red"/></svg>',
  afterMs: 100,
};
const at = (top: number) => `style="position: absolute; left: 0; top: ${top}px; width: 50px; height: 50px"`;
const WATCHER = js(`const image = document.querySelector('[data-src]');
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (image.src = image.dataset.src)).observe(image)`);

function picture(...path: (string | undefined)[]) {
  const { width, height, data } = PNG.sync.read(readFileSync(join(...path.map(String))));
  return { width, height, data, colourAt: (y: number) => [...data.subarray(4 * (y * width + 25)).subarray(0, 3)] };
}

test('a screenshot shows lazy images and scrolling panes, and a very tall page is cut', async () => {
  const crawl = await crawled(
    {
      '/': doc(
        'Lazy',
        `${anchors('/tall', '/pane')}<img loading=lazy src=/a.svg ${at(6000)}><img data-src=/b.svg ${at(3000)}>${WATCHER}`,
      ),
      '/tall': doc('Tall', '<div style="height: 300000px"></div>'),
      '/pane': doc(
        'Pane',
        `<div style="position: fixed; inset: 0; overflow: auto"><img loading=lazy src=/a.svg ${at(2000)}></div>`,
      ),
      '/a.svg': square,
      '/b.svg': square,
    },
    { render: 'auto', screenshot: true, explore: false, viewport: '400x600' },
  );
  const [lazy, tall, pane] = ['/', '/tall', '/pane'].map((path) => picture(crawl.dir, crawl.at(path).screenshot));
  expect([lazy?.colourAt(3025), lazy?.colourAt(6025), pane?.colourAt(2025)]).toEqual([RED, RED, RED]);
  expect(tall).toMatchObject({ width: 400, height: 16_384 });
});

test('a screenshot shows sections that fade in, or are drawn only near the window', async () => {
  const part = (name: string) =>
    `<section class=${name} style="height: 700px"><p style="margin: 0; height: 100%; background: red"></section>`;
  const style = `<style>body { margin: 0 } .watched { opacity: 0; translate: 100px; transition: 2s } .seen { opacity: 1; translate: 0 }
    .skipped { content-visibility: auto } @keyframes appear { from { opacity: 0 } }
    .timed { animation: appear linear both; animation-timeline: view(); animation-range: entry 0% entry 20% }
    .hidden { visibility: hidden } #up { position: fixed; top: 0; width: 50px; height: 50px; background: blue; opacity: 0 }</style>`;
  const parts = ['plain', 'watched', 'watched', 'timed', 'hidden', 'skipped', 'skipped'].map(part).join('');
  const script =
    js(`const watcher = new IntersectionObserver((all) => all.forEach((each) => each.target.classList.toggle('seen', each.isIntersecting)));
    document.querySelectorAll('.watched').forEach((each) => watcher.observe(each)); onscroll = () => (up.style.opacity = scrollY ? 1 : 0)`);
  const crawl = await crawled(
    { '/': `<!doctype html><title>Fading</title>${style}<div id=up></div>${parts}Fading${script}` },
    { render: 'auto', screenshot: true, explore: false, viewport: '400x600' },
  );
  const { colourAt } = picture(crawl.dir, crawl.at('/').screenshot);
  expect([25, 1050, 1750, 2450, 3150, 3850, 4550].map(colourAt)).toEqual([
    RED,
    RED,
    RED,
    RED,
    [255, 255, 255],
    RED,
    RED,
  ]);
});

test('an MHTML file opens offline and looks as the page did', async () => {
  const body = `<link rel=stylesheet href=/style.css><img loading=lazy src=/a.svg ${at(300)}><iframe src=/frame></iframe>
    <x-card></x-card>${js(`document.body.append('added by a script');
    document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<b>in a shadow root</b>'`)}`;
  const crawl = await crawled(
    {
      '/': doc('Keepsake', body),
      '/frame': 'framed',
      '/style.css': { type: 'text/css', body: 'h1 { color: green }' },
      '/a.svg': square,
    },
    { render: 'auto', mhtml: true, screenshot: 'viewport', scope: 'page' },
  );
  crawl.site.server.close().closeAllConnections();
  const page = await browserPage();
  await page.goto(pathToFileURL(join(crawl.dir, crawl.at('/').mhtml ?? '')).href);
  const offline = PNG.sync.read(await page.screenshot());
  const online = picture(crawl.dir, crawl.at('/').screenshot);
  expect(online.colourAt(325)).toEqual(RED);
  expect(offline.data.filter((value, index) => Math.abs(value - (online.data[index] ?? 0)) > 128)).toHaveLength(0);
});

test('each page has a trace of its own, with no credentials', async () => {
  const loading = (path: string) =>
    js(`fetch('${path}').then((r) => r.text()).then((text) => document.body.append(text))`);
  const crawl = await crawled(
    {
      '/': { body: doc('One', anchors('/two') + loading('/api/1')), headers: { 'set-cookie': 'id=SECRET-COOKIE' } },
      '/two': doc('Two', loading('/api/2')),
      '/api/1': text('first answer'),
      '/api/2': text('second answer'),
    },
    { render: 'auto', trace: true, headers: { 'x-key': 'SECRET-KEY' } },
  );
  expect(crawl.site.seen.find(({ path }) => path === '/api/2')?.headers).toMatchObject({
    cookie: 'id=SECRET-COOKIE',
    'x-key': 'SECRET-KEY',
  });
  const [one, two] = ['/', '/two'].map((path) => new Zip(join(crawl.dir, crawl.at(path).trace ?? '')));
  expect(two?.readAsText('trace.trace')).toMatch(/"frame-snapshot".*second answer/);
  expect(two?.readAsText('trace.network')).toContain('/api/2');
  expect(one?.readAsText('trace.network')).not.toContain('/api/2');
  for (const entry of [one, two].flatMap((zip) => zip?.getEntries() ?? []))
    expect(entry.getData().toString(), entry.entryName).not.toContain('SECRET');
});

test('shot says why a page is blank, and where its files are', async () => {
  const site = await serve({ '/': `<!doctype html><title>App</title><script src=/app.js></script>${js('boot()')}` });
  const out = scratch();
  const { code, stdout } = await command('shot', site.url(), '-o', out);
  expect(code).toBe(0);
  for (const part of [
    'Problem (blank)',
    'boot is not defined',
    `${site.url('/app.js')} (HTTP 404)`,
    join(out, 'screenshot.png'),
  ])
    expect(stdout).toContain(part);
  expect(picture(out, 'screenshot.png').width).toBe(1280);
});

test('shot follows redirects, and tells what JavaScript added and what was waited for', async () => {
  const raw = doc('App', js(`fetch('/api').then((r) => r.text()).then((html) => (document.body.innerHTML += html))`));
  const site = await serve({ '/': movedTo('/app'), '/app': raw, '/api': text('<p><a href=/next>Late</a>', 400) });
  const { files, ...found } = await shot(site.url(), { out: scratch() });
  expect(found).toMatchObject({
    redirects: [site.url('/app')],
    scriptsAdded: { lines: ['Late'], links: [site.url('/next')] },
  });
  expect(found.waitedFor.join()).toContain('/api');
  expect(readFileSync(files.raw ?? '', 'utf8')).toBe(raw);
  expect(readFileSync(files.rendered ?? '', 'utf8')).toContain('>Late</a>');
});

test('shot of a server that is down names the cause, and fails', async () => {
  const site = await serve({});
  site.server.close();
  const { code, stdout } = await startCommand(['shot', site.url()]).ended;
  expect([code, stdout]).toEqual([1, expect.stringMatching(/Problem \(network\).*refused/i)]);
});

test.for(['the page', 'a pane'])(
  'a full picture has every row of a list that recycles them as %s scrolls',
  async (box) => {
    const style = box === 'a pane' ? 'height: 100vh; overflow: auto' : '';
    const draw = js(`const draw = () => {
      const first = Math.floor((pane.scrollTop + scrollY) / 100);
      list.innerHTML = Array.from({ length: 9 }, (_, n) => first + n).filter((n) => n < 40).map((n) =>
        '<div style="position: absolute; width: 100%; height: 100px; top: ' + 100 * n + 'px; background: rgb(' + n + ', 9, 9); text-align: right">row ' + n + '.</div>').join('');
    };
    addEventListener('scroll', draw, true);
    draw()`);
    const body = `<div id=pane style="${style}"><div id=list style="position: relative; height: 4000px"></div></div>`;
    const { dir, stored } = await crawled(
      { '/': `<!doctype html><body style="margin: 0">${body}${draw}` },
      { screenshot: 'full', render: 'auto' },
    );
    const { height, colourAt } = picture(dir, [...stored.pages()][0].screenshot);
    expect(height).toBe(4000);
    for (let n = 0; n < 40; n++)
      expect([colourAt(100 * n), colourAt(100 * n + 99)]).toEqual([
        [n, 9, 9],
        [n, 9, 9],
      ]);
  },
);
