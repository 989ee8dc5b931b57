import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { certify, overTls, pemFileOf } from '../rig/certificates.js';
import { crawlSite, resultsOf, scratch, startCommand } from '../rig/dowser.js';
import { anchors, anyPage, doc, serve } from '../rig/site.js';

const LOOPBACK = ['127.0.0.1'];

test.each(['always', 'never'] as const)(
  '--ca-file trusts what its authority has signed, and nothing else (render %s)',
  async (render) => {
    const [root, stranger] = await Promise.all([certify('root'), certify('stranger')]);
    const middle = await certify('middle', { issuer: root });
    const der = ({ certificate }: typeof root) => ({ body: new Uint8Array(certificate.rawData) });
    const issuers = await serve({ '/middle.cer': der(middle), '/stranger.cer': der(stranger) });
    const inner = await serve({
      '/lib.js': { type: 'text/javascript', body: `document.title = 'scripted'` },
      '/': () => doc('home', `<script src="${cdn.url('/lib.js')}"></script>`),
      rest: anyPage,
    });
    const siteOf = async (given: Parameters<typeof certify>[1]) =>
      overTls(inner, await certify('site', { hosts: LOOPBACK, ...given }));
    const [good, cdn, incomplete, misnamed, foreign] = await Promise.all([
      siteOf({ issuer: root }),
      siteOf({ issuer: root }),
      siteOf({ issuer: middle, issuerUrl: issuers.url('/middle.cer') }),
      siteOf({ issuer: root, hosts: ['elsewhere.test'] }),
      siteOf({ issuer: stranger, issuerUrl: issuers.url('/stranger.cer') }),
    ]);
    const seeds = [good.url(), incomplete.url('/a'), misnamed.url('/b'), foreign.url('/c')];
    const { at } = await crawlSite(good, { seeds, render, caFile: pemFileOf(root), retries: 0, ignoreRobots: true });
    expect(at(seeds[0])).toMatchObject({ state: 'done', title: render === 'always' ? 'scripted' : 'home' });
    expect(at(seeds[1]).state).toBe('done');
    expect(at(seeds[2])).toMatchObject({ reason: 'network', message: expect.stringContaining('--insecure') });
    expect(at(seeds[3])).toMatchObject({ reason: 'network', message: expect.stringContaining('--ca-file') });
    expect(inner.paths(/^\/[bc]/)).toEqual([]);
  },
);

test('NODE_EXTRA_CA_CERTS holds for robots.txt and for the browser', async () => {
  const root = await certify('root');
  const inner = await serve({
    '/robots.txt': { type: 'text/plain', body: 'User-agent: *\nDisallow: /secret' },
    '/': doc('home', anchors('/secret')),
  });
  const site = await overTls(inner, await certify('site', { issuer: root, hosts: LOOPBACK }));
  const out = join(scratch(), 'crawl');
  const env = { NODE_EXTRA_CA_CERTS: pemFileOf(root) };
  await startCommand(['crawl', site.url(), '--out', out, '--retries', 0], { env }).ended;
  const { at } = resultsOf(out, site);
  expect([at('/').fetchedBy, at('/').state, at('/secret').reason]).toEqual(['browser', 'done', 'robots']);
});

test.each(['always', 'never'] as const)('--insecure accepts any certificate (render %s)', async (render) => {
  const site = await overTls(await serve({ rest: anyPage }), await certify('site', { hosts: ['elsewhere.test'] }));
  expect((await crawlSite(site, { render, insecure: true, retries: 0 })).saved).toEqual(['/']);
});

test('a CA file that holds no certificate is refused by name', async () => {
  const caFile = join(scratch(), 'notes.pem');
  writeFileSync(caFile, 'no certificate');
  await expect(crawlSite(await serve({}), { caFile })).rejects.toThrow(/notes\.pem must hold certificates/);
});
