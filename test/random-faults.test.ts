// DOWSER_FAULT_SEEDS=1-200 runs this for those seeds.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resultsOf, scratch, startCommand } from './rig/dowser.js';
import { type Asked, anchors, doc, movedTo, prose, type Reply, serve, text } from './rig/site.js';

const [FIRST = 1, LAST = FIRST] = process.env.DOWSER_FAULT_SEEDS?.split('-').map(Number) ?? [];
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

/** Each of these names a request by its number. */
const moment = fc.integer({ min: 3, max: 50 });
const PLAN = fc.record({
  faults: fc.array(fc.tuple(fc.nat(70), fc.constantFrom(...Object.keys(FAULTS))), { minLength: 6, maxLength: 14 }),
  outage: fc.record({ at: moment, ms: fc.integer({ min: 200, max: 2500 }), fault: fc.constantFrom('503', 'reset') }),
  sessionEndsAt: moment,
  killsAt: fc.array(moment, { minLength: 1, maxLength: 2 }),
});

test.for(SEEDS)(
  'under random faults (seed %i), a crawl that is resumed until it exits with 0 has every page whole or failed',
  { timeout: 600_000 },
  async (seed) => {
    const [plan] = fc.sample(fc.noBias(PLAN), { seed, numRuns: 1 });
    const faults = new Map(plan.faults);
    let [requests, downUntil, hasSession] = [0, 0, true];
    const answer = (asked: Asked) => {
      const { pathname, origin } = asked.url;
      const nth = requests++;
      if (plan.killsAt.includes(nth)) running.child.kill('SIGKILL');
      if (nth === plan.outage.at) downUntil = Date.now() + plan.outage.ms;
      if (nth === plan.sessionEndsAt) hasSession = false;
      const files: Record<string, string> = {
        '/robots.txt': 'User-agent: *\nAllow: /\n',
        '/sitemap.xml': `${origin}${pathOf(LISTED)}\n`,
      };
      const body = files[pathname] ?? (pathname === '/in' ? SIGN_IN : pageOf(Number(pathname.slice(2))));
      const fault = Date.now() < downUntil ? plan.outage.fault : faults.get(nth);
      if (fault) return FAULTS[fault](asked, body);
      if (files[pathname]) return text(body);
      return hasSession || pathname === '/in' ? body : movedTo(`/in?next=${pathname}`);
    };
    const site = await serve({ '/robots.txt': answer, '/sitemap.xml': answer, rest: answer });
    const out = join(scratch(), 'crawl');
    let running = startCommand(['crawl', site.url(), '--out', out, '--delay', '0ms', '--render', 'never']);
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
      if (record.state === 'failed') return;
      expect(record).toMatchObject({
        state: 'done',
        title: `page ${page}`,
        text: expect.stringContaining(lastWordsOf(page)),
      });
      childrenOf(page).forEach(expectWholeOrFailed);
    };
    expectWholeOrFailed(0);
    if (!ended.stderr.includes('of the sitemaps could not be read')) expectWholeOrFailed(LISTED);
    if (SEEDS.length > 1)
      console.log(`seed ${seed}: ${records.filter(({ state }) => state === 'failed').length} failed`);
  },
);
