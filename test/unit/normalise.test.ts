import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalise } from '../../dist/urls/normalise.js';
import { withoutSessionId } from '../../dist/urls/parameters.js';
import { trapIn } from '../../dist/urls/traps.js';

const SEEDED = { seed: 7, numRuns: 400 };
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
