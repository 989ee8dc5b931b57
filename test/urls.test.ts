import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalise } from '../dist/urls/normalise.js';
import { withoutSessionId } from '../dist/urls/parameters.js';
import { patternOf, stemOf, trapIn } from '../dist/urls/traps.js';
import { crawlSite } from './rig/dowser.js';
import { anchors, anyPage, doc, movedTo, serve } from './rig/site.js';

const SEEDED = { seed: 7, numRuns: 400 };
const HTTP = { render: 'never' } as const;
const pieces = [
  'a',
  'B',
  '/',
  '.',
  '..',
  '%',
  '%2e',
  '%2F',
  '%7e',
  '%41',
  '?',
  '&',
  '=',
  '#',
  '#/',
  '#!',
  ' ',
  'é',
  '中',
  'utm_x=1',
  ';',
  '\\',
];
const anyUrl = fc.oneof(
  fc.webUrl({ withQueryParameters: true, withFragments: true }),
  fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => `http://site.test/${parts.join('')}`),
);

describe('normalising', () => {
  test('a normal URL is left as it is', () => {
    fc.assert(
      fc.property(anyUrl, (href) => {
        const once = normalise(href) as string;
        expect(normalise(once)).toBe(once);
      }),
      SEEDED,
    );
  });

  test('any text gives an http URL or nothing', () => {
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: 'binary' }), anyUrl), (text) => {
        expect(normalise(text) ?? 'http://none/').toMatch(/^https?:\/\/[^/]+\//);
      }),
      SEEDED,
    );
  });

  test('anchors, tracking, credentials, the default port and the case of the host make no new page', () => {
    fc.assert(
      fc.property(fc.webPath(), fc.stringMatching(/^[a-z]{1,8}$/), (path, word) => {
        const dressed = `HTTP://me:secret@SITE.test:80${path}?q=${word}&utm_source=${word}#${word}`;
        expect(normalise(dressed)).toBe(normalise(`http://site.test${path}?q=${word}`));
      }),
      SEEDED,
    );
  });

  test('what a server may tell apart stays apart', () => {
    const paths = ['/a', '/A', '/a/', '/a//', '/a?', '/a?x=1&y=2', '/a?y=2&x=1', '/a%2Fb', '/a/b', '/a#/b', '/a#!/b'];
    expect(new Set(paths.map((path) => normalise(`http://site.test${path}`))).size).toBe(paths.length);
  });

  test('an anchor within a hash route is dropped', () => {
    expect(normalise('http://site.test/#/guide#setup')).toBe('http://site.test/#/guide');
  });

  test('well-known session ids are dropped from links', () => {
    expect(withoutSessionId('http://site.test/a;jsessionid=9F2?x=1&PHPSESSID=ab#/b')).toBe('http://site.test/a?x=1#/b');
    expect(withoutSessionId('http://site.test/story?sid=1042')).toBe('http://site.test/story?sid=1042');
  });

  test("every URL starts with its pattern's stem", () => {
    fc.assert(
      fc.property(anyUrl, (href) => {
        const url = normalise(href) as string;
        expect(url.startsWith(stemOf(patternOf(url)))).toBe(true);
      }),
      SEEDED,
    );
  });

  test.for([
    ['/up/up/up/up/', true],
    ['/en/fr/en/fr/en/fr/en/fr/', true],
    ['/list?sort=a&sort=a&sort=a&sort=a', true],
    ['/login?to=%2525252Fhome', true],
    ['/docs/docs/docs/intro', false],
    ['/tiles/0/0/0/0/0.png', false],
    ['/list?tag=a&tag=b&tag=c&tag=d&tag=e', false],
  ] as const)('%s is a trap: %s', ([path, isTrap]) => {
    expect(trapIn(new URL(path, 'http://site.test')) !== undefined).toBe(isTrap);
  });
});

describe('a crawl', () => {
  test('resolves links against <base>', async () => {
    const site = await serve({ '/': doc('home', anchors('next'), '<base href="/shop/">'), rest: anyPage });
    expect((await crawlSite(site, HTTP)).saved).toEqual(['/', '/shop/next']);
  });

  test('asks once for the many spellings of a page', async () => {
    const spellings = ['/p#top', '/x/../p', '/%70', '/p?fbclid=1', '/p?view=wide'];
    const site = await serve({ '/': doc('home', anchors(spellings)), rest: anyPage });
    await crawlSite(site, { ...HTTP, ignoreParam: ['view'] });
    expect(site.paths(/^\/(p|%)/)).toEqual(['/p']);
  });

  test('passes over links that are no web addresses, or too long', async () => {
    const long = `/${'w'.repeat(8100)}`;
    const junk = ['http://[bad', 'mailto:a@site.test', 'javascript:go()', 'file:///x', long];
    const site = await serve({ '/': doc('home', anchors(junk, '\n /good ')), rest: anyPage });
    const crawl = await crawlSite(site, HTTP);
    expect([crawl.saved, crawl.records.length, crawl.at(long).reason]).toEqual([['/', '/good'], 3, 'too-large']);
  });

  test('takes in the host that a seed redirects to, and no host that a link does', async () => {
    const outside = await serve({ rest: anyPage });
    const landing = await serve({
      '/': doc('home', anchors('/in', '/out')),
      '/out': movedTo(outside.url()),
      rest: anyPage,
    });
    const crawl = await crawlSite(await serve({ '/': movedTo(landing.url()) }), HTTP);
    expect([crawl.at(landing.url('/in')).state, crawl.at(landing.url('/out')).reason]).toEqual([
      'done',
      'out-of-scope',
    ]);
    expect(outside.seen).toEqual([]);
  });

  test('saves one record for several redirects to one page', async () => {
    const site = await serve({
      '/': doc('home', anchors('/a', '/b', '/c')),
      '/a': movedTo('/b'),
      '/b': movedTo('/c'),
      rest: anyPage,
    });
    const { records } = await crawlSite(site, HTTP);
    expect(records.filter(({ state }) => state === 'done').map(({ finalUrl }) => finalUrl)).toEqual([
      site.url(),
      site.url('/c'),
    ]);
  });
});
