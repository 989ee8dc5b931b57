import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { certify, overTls, pemFileOf } from '../rig/certificates.js';
import { crawlSite, scratch, startCommand } from '../rig/dowser.js';
import { brokenProxy, httpProxy, socksProxy } from '../rig/proxies.js';
import { anchors, anyPage, doc, js, numbered, serve, text } from '../rig/site.js';

const PAGES = numbered('/p', 6);

/** One site under a name that only a proxy knows, by http and by https. */
async function hiddenSite() {
  const root = await certify('root');
  const post = `fetch('/echo', { method: 'POST', body: 'posted' }).then((r) => r.text()).then((t) => document.body.append(t))`;
  const inner = await serve({
    '/': doc('home', anchors(PAGES) + js(post)),
    '/echo': async ({ request }) => text(`${Buffer.concat(await request.toArray())} and echoed`),
    rest: anyPage,
  });
  const certified = await certify('site', { issuer: root, hosts: ['site.localhost', '127.0.0.1'] });
  const http = { url: (path = '/') => `http://site.localhost:${inner.port}${path}` };
  return { inner, certified, http, https: await overTls(inner, certified, 'site.localhost'), caFile: pemFileOf(root) };
}

test.each([
  ['http', 'always'],
  ['http', 'never'],
  ['https', 'always'],
  ['https', 'never'],
] as const)(
  'visits take turns through HTTP, HTTPS and SOCKS5 proxies with passwords, and a broken one rests (%s, render %s)',
  async (scheme, render) => {
    const { inner, certified, caFile, ...sites } = await hiddenSite();
    const working = await Promise.all([httpProxy('KEY:'), httpProxy('me:p@ss'), socksProxy('me:p@ss')]);
    const broken = await brokenProxy();
    const proxy = [
      `127.0.0.1:${broken.port}`,
      `http://KEY:@127.0.0.1:${working[0].port}`,
      `https://me:p%40ss@127.0.0.1:${(await overTls(working[1], certified)).port}`,
      `socks5://me:p%40ss@127.0.0.1:${working[2].port}`,
    ];
    const { saved, at } = await crawlSite(sites[scheme], { render, proxy, caFile, retries: 0, concurrency: 1 });
    expect(saved).toEqual(['/', ...PAGES]);
    if (render === 'always') expect(at('/').text).toContain('posted and echoed');
    // Plain HTTP keeps each proxy's tunnel open, so only in the browser does every visit show.
    for (const { seen } of working) expect(seen.length).toBeGreaterThanOrEqual(render === 'always' ? 2 : 1);
    // Once for robots.txt, and once for pages.
    expect(broken.tries.count).toBeLessThanOrEqual(2);
    expect(JSON.stringify(inner.seen)).not.toContain('proxy-');
  },
);

test.each(['always', 'never'] as const)(
  'a wrong proxy password is named, and not shown (render %s)',
  async (render) => {
    const site = await serve({ rest: anyPage });
    const { port } = await httpProxy('me:right');
    const options = { render, proxy: `http://me:wrong@127.0.0.1:${port}`, retries: 0, ignoreRobots: true };
    const error = await crawlSite(site, options).catch(String);
    expect(error).toContain(`the proxy 127.0.0.1:${port} refused the user name and password`);
    expect(error).not.toContain('wrong');
    expect(site.seen).toEqual([]);
  },
);

test.each(['always', 'never'] as const)(
  '--proxy env takes a proxy for each scheme, and goes round them for NO_PROXY (render %s)',
  async (render) => {
    const { inner, http, https, caFile } = await hiddenSite();
    const [plain, secure] = await Promise.all([httpProxy(), socksProxy()]);
    vi.stubEnv('http_proxy', `127.0.0.1:${plain.port}`);
    vi.stubEnv('https_proxy', `socks5h://127.0.0.1:${secure.port}`);
    vi.stubEnv('no_proxy', 'example.test, 127.0.0.0/8');
    const seeds = [http.url('/a'), https.url('/b'), inner.url('/c')];
    const { records } = await crawlSite(inner, { seeds, render, proxy: 'env', caFile, retries: 0 });
    expect(records.map(({ state }) => state)).toEqual(['done', 'done', 'done']);
    expect(plain.seen).toContain(seeds[0]);
    expect(plain.seen.filter((url) => !url.startsWith(http.url()))).toEqual([]);
    expect(new Set(secure.seen)).toEqual(new Set([`site.localhost:${https.port}`]));
  },
);

test('a seed that cannot be reached names the proxy variable that is set, and the flag that uses it', async () => {
  const [site, proxy] = await Promise.all([brokenProxy(), httpProxy()]);
  const args = ['crawl', `http://127.0.0.1:${site.port}/`, '--out', join(scratch(), 'c'), '--retries', 0];
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.port}` };
  const { code, stderr } = await startCommand([...args, '--render', 'never'], { env }).ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/HTTPS_PROXY is set.*--proxy env/);
  expect(proxy.seen).toEqual([]);
});
