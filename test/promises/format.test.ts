// A crawl stored by any release opens, whole, in this one. `test/fixtures/` holds one crawl of each format.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { crawl, openCrawl, recrawl, resume } from '../../dist/index.js';
import { migrate } from '../../dist/store/migrations.js';
import { openSqlite } from '../../dist/store/sqlite.js';
import { command, resultsOf, scratch } from '../rig/dowser.js';
import { anchors, doc, js, movedTo, serve, text } from '../rig/site.js';

const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));
/** A stored crawl names its site's port. */
const PORT = 18_461;

const serveOtters = () =>
  serve(
    {
      '/': doc('River otters', anchors('/otters/diet', '/otters/old', '/otters/gone', '/otters/notes.txt', '/weather')),
      '/otters/diet': doc('What otters eat', js(`document.write('<p>Otters hunt cray' + 'fish.')`)),
      '/otters/old': movedTo('/otters/zh', 301),
      '/otters/zh': doc('水獭', '<p>水獭生活在河流附近。'),
      '/otters/notes.txt': text('Otter spraints mark a territory.'),
      '/weather': doc('Weather', anchors('/weather/rain')),
      '/weather/rain': doc('Rain'),
    },
    '127.0.0.1',
    PORT,
  );

function newestFormat() {
  const db = openSqlite(':memory:');
  migrate(db, '');
  return db.pragma('user_version', { simple: true }) as number;
}

function copyOf(fixture: string) {
  const dir = join(scratch(), 'crawl');
  cpSync(join(FIXTURES, fixture), dir, { recursive: true });
  return dir;
}

test('the newest format has its fixture, which DOWSER_WRITE_FIXTURE=1 writes', async () => {
  const out = join(FIXTURES, `format-${newestFormat()}`);
  if (process.env.DOWSER_WRITE_FIXTURE && !existsSync(out)) {
    const seeds = [(await serveOtters()).url()];
    const options = { topic: 'otters', maxPages: 5, concurrency: 1, delay: 0, viewport: '320x200' };
    await crawl({ seeds, out, screenshot: 'viewport', ...options }).finished;
  }
  expect(existsSync(join(out, 'crawl.sqlite'))).toBe(true);
});

describe.each(readdirSync(FIXTURES))('a crawl of %s', (fixture) => {
  const site = { url: (path = '/') => `http://127.0.0.1:${PORT}${path}` };

  test('gives every record, with its files', () => {
    const { dir, saved, at } = resultsOf(copyOf(fixture), site);
    expect(saved).toEqual(['/', '/otters/diet', '/otters/notes.txt', '/otters/old']);
    expect(at('/otters/old')).toMatchObject({ finalUrl: site.url('/otters/zh'), title: '水獭', parent: site.url() });
    expect(at('/otters/gone')).toMatchObject({ state: 'failed', reason: 'http-error', status: 404 });
    expect(at('/weather').state).toBe('waiting');
    expect(['/otters/diet', '/otters/notes.txt'].map((path) => at(path).kind)).toEqual(['content', 'file']);
    const diet = at('/otters/diet');
    expect(diet.html).toContain('Otters hunt crayfish.');
    expect(diet.relevance).toBeGreaterThan(0);
    expect(readFileSync(join(dir, diet.screenshot ?? '')).toString('latin1', 1, 4)).toBe('PNG');
  });

  test('can be searched and explained', () => {
    const stored = openCrawl(copyOf(fixture));
    const hits = ['crayfish', '河流', 'spraint'].map((query) => stored.search(query).map(({ url }) => url));
    expect(hits).toEqual(['/otters/diet', '/otters/old', '/otters/notes.txt'].map((path) => [site.url(path)]));
    expect(stored.explain(site.url('/otters/gone')).attempts).toHaveLength(1);
    stored.close();
  });

  test('resumes without repeating a page, and a recrawl then finds no change', async () => {
    const [dir, server] = [copyOf(fixture), await serveOtters()];
    await resume(dir, { maxPages: 20 }).finished;
    expect(server.paths(/^\/(otters|weather|$)/)).toEqual(['/weather', '/weather/rain']);
    expect(resultsOf(dir, site).saved).toHaveLength(6);
    await recrawl(dir).finished;
    const stored = openCrawl(dir);
    // The stored pictures were drawn with another machine's fonts.
    expect([...stored.changes()].filter(({ kind }) => kind !== 'restyled')).toEqual([]);
    stored.close();
  });
});

test('a crawl of a newer format is refused, and left as it is', async () => {
  const dir = copyOf('format-1');
  const file = join(dir, 'crawl.sqlite');
  openSqlite(file).exec('PRAGMA user_version = 999').close();
  const before = readFileSync(file);
  const { code, stderr } = await command('resume', dir);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/has format 999.*Upgrade Dowser/)]);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a migration runs the steps that are due, wholly or not at all', () => {
  const db = openSqlite(':memory:');
  const steps = ['CREATE TABLE t (a); INSERT INTO t VALUES (1)', 'ALTER TABLE t ADD b DEFAULT 2'];
  const state = () => [db.pragma('user_version', { simple: true }), db.prepare('SELECT * FROM t').all()];
  migrate(db, '', steps.slice(0, 1));
  expect(() => migrate(db, '', [...steps, 'DROP TABLE missing'])).toThrow(/missing/);
  expect(state()).toEqual([1, [{ a: 1 }]]);
  migrate(db, '', steps);
  expect(state()).toEqual([2, [{ a: 1, b: 2 }]]);
});
