import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSeedList } from '../../dist/config/seeds.js';
import { parseRefresh } from '../../dist/extract/resolve.js';
import { retryAfterMs } from '../../dist/net/retries.js';
import { directivesOf } from '../../dist/robots/directives.js';
import { RobotsRules } from '../../dist/robots/rules.js';
import { parseSitemap } from '../../dist/robots/sitemap-parser.js';

fc.configureGlobal({ seed: 9309, numRuns: 300 });
const allows = (robots: string, path: string) =>
  new RobotsRules(robots).forbiddenBy(`http://site${path}`) === undefined;
const spelledFrom = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
const newline = fc.constantFrom('\n', '\r\n', '\r');

test.each([
  ['the longest rule wins', 'Disallow: /a\nAllow: /a/b', '/a/b/c', true],
  ['allow wins a tie', 'Disallow: /a\nAllow: /a', '/a', true],
  ['an empty query counts', 'Disallow: /*?', '/a?', false],
  ['an escaped tilde is a tilde', 'Disallow: /%7Ea', '/~a', false],
  ['Chinese matches its escapes', 'Disallow: /私', '/%E7%A7%81/1', false],
  ['brackets are plain characters', 'Disallow: /*?f[', '/a?f[0]=1', false],
  [
    'groups for one agent are joined',
    'Disallow: /x\nUser-agent: other\nDisallow: /\nUser-agent: *\nDisallow: /a',
    '/a',
    false,
  ],
  ['a version after the name is passed over', 'Disallow: /\nUser-agent: Dowser/2.0\nAllow: /', '/a', true],
])('robots.txt: %s', (_name, rules, path, expected) => {
  expect(allows(`User-agent: *\n${rules}`, path)).toBe(expected);
});

test('robots.txt agrees with a plain reading of RFC 9309 on any rules', () => {
  const rule = fc.record({ allow: fc.boolean(), body: spelledFrom('a', 'b', '/', '?', '*'), isAnchored: fc.boolean() });
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 6 }), spelledFrom('a', 'b', '/', '?'), newline, (given, tail, end) => {
      const rules = given.map(({ allow, body, isAnchored }) => ({
        allow,
        pattern: `/${body.replace(/\*+/g, '*')}${isAnchored ? '$' : ''}`,
      }));
      const [winner] = rules
        .filter(({ pattern }) =>
          new RegExp(`^${pattern.replaceAll('?', '\\?').replaceAll('*', '.*')}`).test(`/${tail}`),
        )
        .sort((a, b) => b.pattern.length - a.pattern.length || Number(b.allow) - Number(a.allow));
      const lines = rules.map(({ allow, pattern }) => `${allow ? 'Allow' : 'Disallow'}: ${pattern} # why`);
      expect(allows(['User-agent: *', ...lines].join(end), `/${tail}`)).toBe(winner?.allow ?? true);
    }),
  );
});

test('a sitemap gives the same URLs however it is encoded, packed and cut into chunks', async () => {
  const urls = fc.array(
    spelledFrom('a', '/', '&', '页', '=').map((tail) => `http://site/${tail}`),
    { maxLength: 5 },
  );
  const forms = fc.record({
    isXml: fc.boolean(),
    isPacked: fc.boolean(),
    encoding: fc.constantFrom('utf8', 'utf16le' as const),
    size: fc.integer({ min: 1, max: 200 }),
  });
  await fc.assert(
    fc.asyncProperty(urls, forms, newline, async (listed, { isXml, isPacked, encoding, size }, end) => {
      const entries = listed.map((url) => `<url><loc>${end}${url.replaceAll('&', '&amp;')} </loc></url>`);
      const text = Buffer.from(`\ufeff${isXml ? `<urlset>${entries.join(end)}</urlset>` : listed.join(end)}`, encoding);
      const bytes = isPacked ? gzipSync(text) : text;
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      const found = await Readable.from(parseSitemap(Readable.from(chunks))).toArray();
      expect(found.flat().map(({ url }) => url)).toEqual(listed);
    }),
  );
});

test('a seed list gives the same URLs however it is spaced, quoted and commented', () => {
  const url = spelledFrom('a', '/', '=', '1').map((tail) => `https://site.example/p${tail}`);
  const dress = fc.constantFrom('@', '  @\t', '"@"', '@,', '@ # why', '# note\n@', '\n@');
  fc.assert(
    fc.property(
      fc.array(fc.tuple(url, dress), { minLength: 1 }),
      fc.constantFrom('', 'URL\n', '网址\n'),
      newline,
      (lines, header, end) => {
        const text = header + lines.map(([each, form]) => form.replace('@', each)).join('\n');
        expect(parseSeedList(text.replaceAll('\n', end), 'seeds')).toEqual(lines.map(([each]) => each));
      },
    ),
  );
});

test('a refresh gives its address however it is spelled', () => {
  const parts = fc.tuple(
    fc.nat(99),
    fc.constantFrom(';', ', ', ' ; '),
    fc.constantFrom('', 'url=', 'URL = '),
    fc.constantFrom('', '"', "'"),
    spelledFrom('a', '/', '?', '='),
  );
  fc.assert(
    fc.property(parts, ([seconds, gap, name, quote, tail]) => {
      expect(parseRefresh(`${seconds}${gap}${name}${quote}/${tail}${quote}`)).toMatchObject({ href: `/${tail}` });
    }),
  );
});

test('no text makes a parser of robots.txt, directives, refreshes or Retry-After throw', () => {
  const noise = fc.array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 8 }),
      fc.constantFrom('User-agent: *\n', 'Disallow: ', 'Crawl-delay: ', '\n', '*', '%', ':'),
    ),
  );
  fc.assert(
    fc.property(
      noise.map((parts) => parts.join('')),
      (text) => {
        const rules = new RobotsRules(text);
        expect(rules.forbiddenBy('http://site/robots.txt')).toBeUndefined();
        expect(rules.forbiddenBy('http://site/a') ?? 'line').toMatch(/^line/);
        expect(rules.crawlDelayMs).toBeGreaterThanOrEqual(0);
        expect(directivesOf([text]).noindex).toBe(false);
        expect(parseRefresh(text)?.href ?? '').toBeTypeOf('string');
        expect(retryAfterMs(text, 0) ?? 1).toBeGreaterThan(0);
      },
    ),
  );
});

test('a seed file with several columns gives the one that holds the URLs', () => {
  const seeds = ['https://example.com/a?x=1,2', 'https://example.org/'];
  expect(parseSeedList('url,status\r\n"https://example.com/a?x=1,2",ok\r\nexample.org,new\r\n', 'f')).toEqual(seeds);
  expect(parseSeedList('My sites\n\n名称;网址\n甲;https://example.com/a?x=1,2\n;\n乙;example.org', 'f')).toEqual(seeds);
  expect(parseSeedList('Name\tHome\nOne, Inc.\thttps://example.com/a?x=1,2\nTwo\texample.org', 'f')).toEqual(seeds);
  expect(() => parseSeedList('url,note\nexample.com,a\nnone,b', 'f')).toThrow('f, line 3');
});

test.each([
  ['a sitemap', '<urlset><url><loc>http://a.test/p</loc><lastmod>2020-03-04T05:00:00+01:00</lastmod></url></urlset>'],
  [
    'RSS',
    '<rss><channel><item><pubDate>Wed, 04 Mar 2020 04:00:00 GMT</pubDate><link>http://a.test/p</link></item></channel></rss>',
  ],
  [
    'Atom',
    '<feed><entry><link href="http://a.test/p"/><updated>2020-03-04T04:00:00Z</updated><published>2019-01-01T00:00:00Z</published></entry></feed>',
  ],
  [
    'a day with no time',
    '<urlset><url><loc>http://a.test/p</loc><lastmod>2020-03-03</lastmod></url></urlset>',
    '2020-03-04T12:00:00Z',
  ],
])(
  '%s gives the latest moment at which a page may have changed',
  async (_name, xml, moment = '2020-03-04T04:00:00Z') => {
    const found = await Readable.from(parseSitemap(Readable.from([Buffer.from(xml)]))).toArray();
    expect(found.flat()).toEqual([{ kind: 'page', url: 'http://a.test/p', modifiedAt: Date.parse(moment) }]);
  },
);
