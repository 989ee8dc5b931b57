import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../rig/dowser.js';
import { anchors, anyPage, doc, movedTo, text } from '../rig/site.js';
import { crawled } from './stored.js';

const building = () =>
  crawled(
    {
      '/robots.txt': text('User-agent: *\nDisallow: /priv*e'),
      '/': doc('home', `<a href="/hall">the hall</a>${anchors('/missing')}`),
      '/hall': doc('hall', anchors('/private', '/print/1', '/flaky', '/old', '/missing', '/members')),
      '/flaky': ({ nth }) => (nth === 1 ? { status: 503 } : doc('flaky')),
      '/old': movedTo('/new'),
      '/new': anyPage,
      '/members': { status: 401 },
    },
    { exclude: ['/print/'], retries: 1 },
  );

test('explains the path to a URL, the rule that ended it and each attempt', async () => {
  const { stored, site, dir } = await building();
  expect(stored.explain('/private')).toMatchObject({
    reason: 'robots',
    message: expect.stringContaining('Disallow: /priv*e'),
    path: [{ url: site.url(), via: 'seed' }, { url: site.url('/hall'), text: 'the hall' }, { via: 'link' }],
    attempts: [],
  });
  expect(stored.explain('/print/1')).toMatchObject({ reason: 'excluded', message: expect.stringContaining('/print/') });
  const flaky = stored.explain(site.url('/flaky#part'));
  expect(flaky.attempts).toMatchObject([{ outcome: 'http-error', status: 503 }, { outcome: 'saved' }]);
  expect(existsSync(join(dir, flaky.evidence.file ?? 'none'))).toBe(true);
  expect(stored.explain('/new').url).toBe(site.url('/old'));
  expect((await command('explain', dir, '/flaky')).stdout).toMatch(/1\. .* http-error \(HTTP 503.*\n.*2\. .* saved/);
});

test('says why a URL was missed', async () => {
  const { stored } = await crawled({ '/a': anyPage, '/b': anyPage }, { maxPages: 1, exclude: ['/print/'] });
  expect(stored.explain('/b')).toMatchObject({ state: 'waiting', stoppedBy: 'max-pages' });
  expect(() => stored.explain('/c')).toThrow('no page that was read links to it, but 2 known URLs');
  expect(() => stored.explain('/a/')).toThrow(/it does know .*\/a$/);
  expect(() => stored.explain('/print/2')).toThrow('it would have been refused');
  expect(() => stored.explain('mailto:a@b.example')).toThrow('expected an http or https URL');
});

test('status lists the broken links with the pages that hold them', async () => {
  const { stored, site, dir } = await building();
  expect(stored.brokenLinks()).toMatchObject([
    { url: site.url('/missing'), status: 404, linkedFrom: [{ url: site.url() }, { url: site.url('/hall') }] },
  ]);
  expect((await command('status', dir)).stdout).toContain(
    `Broken links:\n  ${site.url('/missing')} (HTTP 404)\n    on ${site.url()} as "/missing"\n`,
  );
});

test("gives a link's score in parts that add up to it", async () => {
  const { stored } = await crawled(
    { '/': doc('home', '<a href="/tax">taxes</a> <a href="/otters">river otters</a>'), rest: anyPage },
    { topic: 'river otters', concurrency: 1 },
  );
  const { score, scoreParts, visitOrder } = stored.explain('/otters');
  expect(visitOrder).toBe(2);
  expect(Object.keys(scoreParts).length).toBeGreaterThan(1);
  expect(Object.values(scoreParts).reduce((sum, part) => sum + part)).toBeCloseTo(score, 1);
});
