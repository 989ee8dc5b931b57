// DOWSER_FAULT_SEEDS=1-200 runs this for those seeds.

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Database } from '../dist/store/database.js';
import { resultsOf, scratch, startCommand } from './rig/dowser.js';
import { type Asked, anchors, doc, js, movedTo, prose, type Reply, serve, text } from './rig/site.js';

const [FIRST, LAST = FIRST] = (process.env.DOWSER_FAULT_SEEDS ?? '3-4').split('-').map(Number);
const SEEDS = Array.from({ length: LAST - FIRST + 1 }, (_, at) => FIRST + at);
const PAGES = 40;
/** No page links to this one, and only the sitemap lists it. */
const LISTED = PAGES;
const MOST_RUNS = 12;

const pathOf = (page: number) => (page ? `/n${page}` : '/');
const childrenOf = (page: number) => [1, 2, 3].map((step) => 3 * page + step).filter((child) => child < PAGES);
const lastWordsOf = (page: number) => prose(`end of ${page}`, 8);
const pageOf = (page: number) =>
  doc(`page ${page}`, `<p>${prose(page, 300)}</p>${anchors(childrenOf(page).map(pathOf))}<p>${lastWordsOf(page)}`);
/** The site of every fourth seed is an app, whose pages draw what its API gives. */
const isApp = (seed: number) => seed % 4 === 0;
const SHELL = `<title>App</title><body>${js(`fetch('/api' + location.pathname).then((answer) => answer.ok ? answer.text() : Promise.reject())
  .then((html) => document.documentElement.innerHTML = html, () => document.body.append('We could not load ' + location.pathname))`)}`;
const SIGN_IN =
  '<title>Welcome</title><h1>Sign in</h1><form method="post"><input type="email"><button>Next</button></form>';

const FAULTS: Record<string, (asked: Asked, body: string) => Reply | undefined> = {
  500: () => ({ status: 500, body: 'error' }),
  503: () => ({ status: 503, body: 'busy' }),
  429: () => ({ status: 429, headers: { 'retry-after': '0.3' }, body: 'slow down' }),
  reset: ({ response }) => void response.destroy(),
  'broken body': ({ response }, body) => {
    response.writeHead(200, { 'content-type': 'text/html', 'content-length': Buffer.byteLength(body) + 1 });
    response.write(body.slice(0, body.length / 2), () => response.destroy());
  },
  'half a gzip stream': (_, body) => {
    const packed = gzipSync(body);
    return { headers: { 'content-encoding': 'gzip' }, body: packed.subarray(0, packed.length / 2) };
  },
};

/** What a whole site answers for a while. */
const SPELLS: typeof FAULTS = {
  404: () => ({ status: 404, type: 'text/plain', body: '404 page not found' }),
  notice: () => ({ body: `<title>Down for maintenance</title><p>We will be right back.<p>Request ${randomUUID()}` }),
};

/** Each of these names a request by its number. */
const moment = fc.integer({ min: 3, max: 50 });
const PLAN = fc.record({
  faults: fc.array(fc.tuple(fc.nat(70), fc.constantFrom(...Object.keys(FAULTS))), { minLength: 6, maxLength: 14 }),
  outage: fc.record({ at: moment, ms: fc.integer({ min: 200, max: 2500 }), fault: fc.constantFrom('503', 'reset') }),
  spell: fc.record({ at: moment, ms: fc.integer({ min: 20, max: 2500 }), fault: fc.constantFrom('404', 'notice') }),
  apiDown: fc.record({ at: moment, ms: fc.integer({ min: 200, max: 4000 }) }),
  sessionEndsAt: moment,
  killsAt: fc.array(moment, { minLength: 1, maxLength: 2 }),
});

test.for(SEEDS)(
  'under random faults (seed %i), a crawl that is resumed until it exits with 0 has every page whole, failed or marked',
  { timeout: 600_000 },
  async (seed) => {
    const [plan] = fc.sample(fc.noBias(PLAN), { seed, numRuns: 1 });
    const faults = new Map(plan.faults);
    let [requests, downUntil, hasSession] = [0, 0, true];
    let [spellUntil, apiDownUntil, isSitemapDenied] = [0, 0, false];
    // Only a page that was saved before can show that a spell is the whole site's.
    const hasSavedPage = () => Database.existsIn(out) && resultsOf(out, site).saved.length > 0;
    const api = ({ url }: Asked) =>
      Date.now() < apiDownUntil ? { status: 503 } : pageOf(Number(url.pathname.slice(6)));
    const answer = (asked: Asked) => {
      if (asked.url.pathname.startsWith('/api/')) return api(asked);
      const { pathname, origin } = asked.url;
      const nth = requests++;
      if (plan.killsAt.includes(nth)) running.child.kill('SIGKILL');
      if (nth === plan.outage.at) downUntil = Date.now() + plan.outage.ms;
      if (nth === plan.sessionEndsAt) hasSession = false;
      if (nth === plan.apiDown.at) apiDownUntil = Date.now() + plan.apiDown.ms;
      if (nth >= plan.spell.at && !spellUntil && hasSavedPage()) spellUntil = Date.now() + plan.spell.ms;
      if (pathname === '/sitemap.xml') isSitemapDenied = Date.now() < spellUntil;
      if (Date.now() < spellUntil) return SPELLS[plan.spell.fault](asked, '');
      const files: Record<string, string> = {
        '/robots.txt': 'User-agent: *\nAllow: /\n',
        '/sitemap.xml': `${origin}${pathOf(LISTED)}\n`,
      };
      const page = isApp(seed) ? SHELL : pageOf(Number(pathname.slice(2)));
      const body = files[pathname] ?? (pathname === '/in' ? SIGN_IN : page);
      const fault = Date.now() < downUntil ? plan.outage.fault : faults.get(nth);
      if (fault) return FAULTS[fault](asked, body);
      if (files[pathname]) return text(body);
      return hasSession || pathname === '/in' ? body : movedTo(`/in?next=${pathname}`);
    };
    const site = await serve({ '/robots.txt': answer, '/sitemap.xml': answer, rest: answer });
    const out = join(scratch(), 'crawl');
    let running = startCommand([
      'crawl',
      site.url(),
      '--out',
      out,
      '--delay',
      '0ms',
      '--render',
      isApp(seed) ? 'auto' : 'never',
    ]);
    let ended = await running.ended;
    for (let runs = 1; ended.code !== 0 && runs < MOST_RUNS; runs++) {
      // A run that gives up says what to do next.
      if (ended.code !== null)
        expect([ended.code, ended.stderr]).toEqual([1, expect.stringMatching(/dowser resume|no seed/)]);
      hasSession = true;
      running = startCommand(['resume', out]);
      ended = await running.ended;
    }
    expect(ended.code).toBe(0);

    const { records, at } = resultsOf(out, site);
    const expectWholeOrFailed = (page: number) => {
      const record = at(pathOf(page));
      if (record.state === 'failed' || record.cutShort) return;
      expect(record).toMatchObject({
        state: 'done',
        title: `page ${page}`,
        text: expect.stringContaining(lastWordsOf(page)),
      });
      childrenOf(page).forEach(expectWholeOrFailed);
    };
    expectWholeOrFailed(0);
    // A spell that is over before any page has met it leaves no sign that the site has a sitemap.
    if (!isSitemapDenied && !ended.stderr.includes('of the sitemaps could not be read')) expectWholeOrFailed(LISTED);
    if (process.env.DOWSER_FAULT_SEEDS)
      console.log(
        `seed ${seed}: ${records.filter(({ state }) => state === 'failed').length} failed, ${records.filter(({ cutShort }) => cutShort).length} cut short`,
      );
  },
);
