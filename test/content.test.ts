import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { crawlSite } from './rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, serve } from './rig/site.js';

const inBytes = (before: string, hex: string, after: string) =>
  Buffer.concat([Buffer.from(before), Buffer.from(hex, 'hex'), Buffer.from(after)]);

test('reads text and links from shadow roots, closed ones and frames of another origin', async () => {
  const other = await serve({ '/': doc('framed', js('document.body.append("late " + "frame")')) }, '127.0.0.2');
  const site = await serve({
    '/': doc(
      'home',
      `<div id=host></div><div><template shadowrootmode=closed>declared <a href=/declared>x</a></template></div><iframe src="${other.url()}"></iframe>
      ${js(`host.attachShadow({ mode: 'closed' }).innerHTML = 'scripted <a href=/scripted>y</a>'; document.title = String(host.shadowRoot)`)}`,
    ),
    rest: anyPage,
  });
  const { at, saved } = await crawlSite(site);
  expect(saved).toEqual(['/', '/declared', '/scripted']);
  expect(at('/').text).toMatch(/scripted.*declared.*late frame/s);
  expect(at('/').html).toContain('shadowrootmode');
  expect(at('/').title, 'a closed root stays closed to the page').toBe('null');
});

test('reads a page that has a strict CSP and has replaced its built-ins', async () => {
  const site = await serve({
    '/': {
      headers: { 'content-security-policy': "default-src 'none'; script-src 'self'" },
      body: doc('home', '<script src=/a.js></script>'),
    },
    '/a.js': {
      type: 'text/javascript',
      body: 'setTimeout(() => document.body.append("arri" + "ved"), 200); JSON = Promise = Array.from = document.querySelectorAll = null',
    },
  });
  expect((await crawlSite(site)).at('/').text).toContain('arrived');
});

describe.each(['always', 'never'] as const)('with --render %s', (render) => {
  test('reads GBK, Big5 and undeclared UTF-8, and keeps each as UTF-8', async () => {
    const site = await serve({
      '/': doc('home', anchors('/gbk', '/big5', '/bare')),
      '/gbk': { type: 'text/html; charset=gbk', body: inBytes('<p>', 'd6d0cec4', '') },
      '/big5': { type: 'text/html', body: inBytes('<meta charset=big5><p>', 'c163c5e9', '') },
      '/bare': { type: 'text/html', body: '<p>水獭</p>' },
    });
    const { at, dir } = await crawlSite(site, { render });
    expect(['/gbk', '/big5', '/bare'].map((path) => at(path).text)).toEqual(['中文', '繁體', '水獭']);
    expect(readFileSync(join(dir, at('/big5').file ?? ''), 'utf8')).toContain('繁體');
  });

  test('saves a file as a leaf, byte for byte', async () => {
    const body = Buffer.from([0, 255, 254, 1, 128]);
    const site = await serve({
      '/': doc('home', anchors('/get')),
      '/get': movedTo('/blob'),
      '/blob': { type: 'application/zip', body },
    });
    const { at, dir } = await crawlSite(site, { render });
    expect(at('/get')).toMatchObject({ state: 'done', finalUrl: site.url('/blob'), contentType: 'application/zip' });
    expect(readFileSync(join(dir, at('/get').file ?? ''))).toEqual(body);
  });

  test('gives one record for several URLs that lead to one page', async () => {
    const site = await serve({
      '/': doc('home', anchors('/old', '/refresh', '/new?utm_source=x#top')),
      '/old': movedTo('/new', 301),
      '/refresh': doc('moving', '', '<meta http-equiv=refresh content="1; url=/new">'),
      rest: anyPage,
    });
    const { records } = await crawlSite(site, { render });
    expect(records.filter(({ state }) => state === 'done').map(({ finalUrl }) => finalUrl)).toEqual([
      site.url(),
      site.url('/new'),
    ]);
  });

  test('takes no error page, challenge, sign-in wall or not-found view for content', async () => {
    const site = await serve({
      '/': doc('home', anchors('/missing', '/challenge', '/members', '/lost', '/lost-zh', '/about-errors')),
      '/challenge': { status: 403, body: '<title>Just a moment...</title>Checking your browser' },
      '/members': movedTo('/login?next=members'),
      '/login': '<form method=post>Welcome <input type=password></form>',
      '/lost': '<title>Shop</title><nav>Home</nav><h1>Page not found</h1>',
      '/lost-zh': '<h1>抱歉，您访问的页面不存在</h1>',
      '/about-errors': doc('Why a page is not found'),
    });
    const { at, saved } = await crawlSite(site, { render });
    const reasons = ['/missing', '/challenge', '/members', '/lost', '/lost-zh'].map((path) => at(path).reason);
    expect(reasons).toEqual(['http-error', 'blocked', 'blocked', 'soft-404', 'soft-404']);
    expect(saved).toEqual(['/', '/about-errors']);
  });
});

test('each page is laid out in the whole viewport, and sees what is in it', async () => {
  const measuring = `<div id="corner" style="position: fixed; right: 0; bottom: 0">x</div>${js(`
    new IntersectionObserver(([{ isIntersecting, boundingClientRect: { right, bottom } }]) => {
      const seen = [innerWidth, innerHeight, visualViewport.width, right, bottom, isIntersecting];
      document.body.append('sees ' + seen.join(' '));
    }).observe(corner)`)}`;
  const site = await serve({ '/': doc('home', anchors('/next') + measuring), '/next': doc('next', measuring) });
  const { at } = await crawlSite(site, { render: 'always', concurrency: 1, viewport: '900x700' });
  for (const path of ['/', '/next']) expect(at(path).text).toContain('sees 900 700 900 900 700 true');
});
