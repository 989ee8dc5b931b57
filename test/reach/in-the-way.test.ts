import { expect, test } from 'vitest';
import { crawlSite } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, prose, serve, text } from '../rig/site.js';

const FLOATING = 'style="position:fixed;inset:auto 0 0;background:#fff"';

test('turns a consent banner down, and reads the page that it hid', async () => {
  const answer = (word: string) => `onclick="document.cookie = 'consent=${word}'; location.reload()"`;
  const banner = `<div ${FLOATING}>我们使用 Cookie。<button ${answer('yes')}>同意</button><button ${answer('no')}>拒绝</button></div>`;
  const site = await serve({
    '/': ({ request }) => doc('home', request.headers.cookie ? `<p>${prose('hidden')}</p>${anchors('/next')}` : banner),
    rest: anyPage,
  });
  const { at } = await crawlSite(site);
  expect(at('/').text).toContain(prose('hidden'));
  expect(site.seen.find(({ path }) => path === '/next')?.headers.cookie).toBe('consent=no');
});

test('removes a banner that offers only "accept", and never accepts', async () => {
  const banner = `<div ${FLOATING}>This site uses cookies. <button onclick="fetch('/accepted')">Accept all</button></div>`;
  const site = await serve({
    '/': doc('home', `<main><p>Our cookies are baked daily.</p></main>${banner}`),
    '/accepted': text(''),
  });
  const { at } = await crawlSite(site);
  expect(at('/').text).toContain('baked daily');
  expect(at('/').text).not.toContain('This site uses');
  expect(site.count('/accepted')).toBe(0);
});

test('follows the links of a banner but not its answers, and takes no menu or article for one', async () => {
  const links = (...names: string[]) => names.map((name) => `<a href="/${name.split(' ')[0]}">${name}</a>`).join('');
  const ordinary = {
    '/sticky': `<aside style="position:sticky;top:0;width:200px">${links('Cookies', 'Allowed origins')}</aside>`,
    '/fixed': `<div style="position:fixed;left:0"><h2>Cookies</h2>${links('Accept', 'Deny list')}<button aria-expanded="false">Allow</button></div>`,
    '/in-flow': '<div class="cookie-recipe">Cookies keep for a week. <button>Got it</button></div>',
  };
  const site = await serve({
    '/': doc(
      'home',
      `${anchors(Object.keys(ordinary))}<div ${FLOATING}>We use cookies: ${links('policy')} <a href="/?cookies=all">Accept</a></div>`,
    ),
    ...Object.fromEntries(Object.entries(ordinary).map(([path, body]) => [path, doc(path, body)])),
    rest: anyPage,
  });
  const { at, saved } = await crawlSite(site, { render: 'always' });
  expect(at('/').text).not.toContain('We use cookies');
  for (const path of Object.keys(ordinary)) expect(at(path).text).toContain('Cookies');
  expect(saved).toEqual(['/', '/Accept', '/Allowed', '/Cookies', '/Deny', '/fixed', '/in-flow', '/policy', '/sticky']);
});

test("refuses a known vendor's banner by that vendor's rule", async () => {
  const banner = `<div id="onetrust-banner-sdk" ${FLOATING}>Cookies! <button>Accept</button>
    <button id="onetrust-reject-all-handler" onclick="fetch('/refused'); this.parentNode.hidden = true">Kataa zote</button></div>`;
  const site = await serve({ '/': doc('home', banner), '/refused': text('') });
  const { at } = await crawlSite(site);
  expect(site.count('/refused')).toBe(1);
  expect(at('/').text).not.toContain('Kataa');
});

test('reports challenges, sign-in walls and "not found" views, and saves none of them', async () => {
  const site = await serve({
    '/': doc('home', anchors('/challenge', '/members', '/lost', '/about-captchas')),
    '/challenge': {
      status: 403,
      body: `<title>Just a moment...</title><p>Verify you are human<button onclick="fetch('/evaded')">Go</button>`,
    },
    '/members': movedTo('/login?next=/members'),
    '/login': '<title>Sign in</title><form method="post"><input type="password"></form>',
    '/lost': `<title>Shop</title><main id="app"></main>${js(`app.innerHTML = '<h1>页面' + '不存在</h1>'`)}`,
    '/about-captchas': doc('On captchas', `<p>Sites say "verify you are human".</p><p>${prose('long', 200)}</p>`),
  });
  const { saved, at } = await crawlSite(site);
  expect(saved).toEqual(['/', '/about-captchas']);
  expect(['/challenge', '/members', '/lost'].map((path) => at(path).reason)).toEqual([
    'blocked',
    'blocked',
    'soft-404',
  ]);
  expect(site.count('/evaded')).toBe(0);
});
