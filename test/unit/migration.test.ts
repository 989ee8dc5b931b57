import { readFileSync, writeFileSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { convertPage } from '../../dist/export/markdown/convert.js';
import { changesOf } from '../../dist/query/changes.js';
import { Database } from '../../dist/store/database.js';
import { migrate } from '../../dist/store/migrations.js';
import { PAGE_TABLES } from '../../dist/store/schema/format-1-pages.js';
import { URL_TABLES } from '../../dist/store/schema/format-1-urls.js';
import { FORMAT_2 } from '../../dist/store/schema/format-2.js';
import { openSqlite } from '../../dist/store/sqlite.js';
import { storeOn } from '../../dist/store/store.js';
import { scratch } from '../rig/scratch.js';

/** A store of an earlier format that `fill` has written to, opened by this release. */
function migrated(fill: (db: Sqlite.Database, dir: string) => void, format = 1) {
  const dir = scratch();
  const old = openSqlite(`${dir}/crawl.sqlite`);
  migrate(old, dir, [URL_TABLES + PAGE_TABLES, FORMAT_2].slice(0, format));
  fill(old, dir);
  old.close();
  const store = storeOn(Database.open(dir));
  onTestFinished(() => store.db.close());
  return store;
}

test('what a crawl of format 1 had learned is in the tables of today', () => {
  const lessons = {
    'lines a.test': { pages: 3, lines: { 7: 3 } },
    'repeated a.test': [7],
    'menus a.test': { from: 9, lines: ['Home "1"'] },
    'sample 0': 'otter 水獭',
    'found terms': [['holt', 0.5, 2]],
    'link counts': { links: 4, withTerm: [1, 2] },
    'in a.test/': [2, 0.25, 0],
    'on 3 17': [1, 0.5, 0.125],
    'url otter': 0.375,
    'anchor otter': -0.5,
    'barren http://a.test/*': 40,
    'anchors id http://a.test': [2, 1],
    'token s http://a.test': ['http://a.test/p'],
    'token id http://a.test': false,
    'idle tokens http://a.test': ['s'],
    'first s http://a.test/p': ['123456', 2 ** 47 + 1],
  };
  const { learned } = migrated((db) => {
    const insert = db.prepare('INSERT INTO lessons VALUES (?, ?)');
    for (const [key, value] of Object.entries(lessons)) insert.run(key, JSON.stringify(value));
  });
  const expected = [
    ['hostLines', 'a.test', { pages: 3, counts: { 7: 3 }, boilerplate: [7] }],
    ['hostMenus', 'a.test', { boilerplateHash: 9, lines: ['Home "1"'] }],
    ['idfSamples', '0', { terms: 'otter 水獭' }],
    ['relevanceModels', 'tf-idf', { state: [['holt', 0.5, 2]] }],
    ['linkTermCounts', 'topic', { links: 4, withTerm: [1, 2] }],
    ['groupYields', 'in a.test/', { visits: 2, worth: 0.25, breadth: 0 }],
    ['groupYields', 'on 3 17', { visits: 1, worth: 0.5, breadth: 0.125 }],
    ['tokenWeights', 'url otter', { weight: 0.375 }],
    ['tokenWeights', 'anchor otter', { weight: -0.5 }],
    ['anchorParameters', 'id http://a.test', { same: 2, different: 1 }],
    ['tokenParameters', 's http://a.test', { matters: 0, samePages: ['http://a.test/p'] }],
    ['tokenParameters', 'id http://a.test', { matters: 1, samePages: [] }],
    ['sessionParameters', 'http://a.test', { names: ['s'] }],
    ['firstVariants', 's http://a.test/p', { value: '123456', digest: 2 ** 47 + 1 }],
  ] as const;
  for (const [table, key, row] of expected) expect(learned[table].get(key), `${table} ${key}`).toMatchObject(row);
});

test('URLs that format 1 discarded while robots.txt was unavailable wait again, and forbidden ones do not', () => {
  const { urls, stats } = migrated((db) => {
    const insert = db.prepare(`INSERT INTO urls (url, host, state, reason, message, depth, via, clues)
      VALUES (?, 'a.test', 'discarded', 'robots', ?, 1, 'link', '{"pull":0.5,"paid":1,"words":["paid"]}')`);
    insert.run('http://a.test/1', 'http://a.test/robots.txt is unavailable (HTTP 503), which means stay out');
    insert.run('http://a.test/2', 'robots.txt forbids it, line 2: Disallow: /2');
  });
  expect([urls.get(1).state, urls.get(2).state]).toEqual(['waiting', 'discarded']);
  expect(stats.states()).toMatchObject({ waiting: 1, discarded: 1 });
  expect(JSON.parse(urls.get(1).linkFeatures ?? '')).toEqual({ strength: 0.5, reward: 1, words: ['paid'] });
});

function addPage(db: Sqlite.Database, id: number, mainText: string, details = {}, isHtml = 1) {
  db.prepare(`INSERT INTO urls (id, url, host, state, depth, via, fetchedBy, validators)
    VALUES (?, ?, 'a.test', 'done', 1, 'link', 'browser', '{}')`).run(id, `http://a.test/${id}`);
  db.prepare(
    "INSERT INTO pages (id, file, isHtml, title, details, terms, mainText, text) VALUES (?, ?, ?, '', ?, '{}', ?, ?)",
  ).run(id, `${id}.html`, isHtml, JSON.stringify(details), mainText, mainText);
}

test.for([
  ['a frame', '<h1>Tom &amp; Co</h1><iframe src="/f"></iframe>'],
  ['a script', '<main><h1>Tom &amp; Co</h1></main><script>show("* <b> framed")</script>'],
  ['a frameset', '<frameset><frame src="/f"></frameset>'],
] as const)('text that format 1 had from %s, and not in its HTML, reaches the Markdown once', ([, html]) => {
  const { records, db } = migrated((old, dir) => {
    addPage(old, 1, 'Tom & Co\n* <b> framed');
    writeFileSync(`${dir}/1.html`, html);
  });
  const { markdown } = convertPage({ html: records.byId(1)?.html ?? '', url: 'http://a.test/1', nameFor: () => '' });
  expect(markdown).toMatch(/^(# )?Tom & Co\n\n\\\* \\<b\\?> framed$/);
  expect(readFileSync(`${db.dir}/1.html`, 'utf8')).toBe(html);
});

test('a page of format 1 gets its headings, and keeps HTML that lacks nothing', () => {
  const html = '<nav><h2>Menu</h2></nav><h1 id="a">River <i>otters</i></h1><p>They <!-- a > b -->swim.</p>';
  const { records } = migrated((db, dir) => {
    addPage(db, 1, 'River otters\nThey swim.');
    addPage(db, 2, 'Its file was deleted');
    writeFileSync(`${dir}/1.html`, html);
  });
  expect(records.byId(1)).toMatchObject({ html, headings: ['River otters'] });
  expect(records.byId(2)).toMatchObject({ mainText: 'Its file was deleted', headings: [] });
});

test('the pages of format 2 get a kind, and are fetched whole at the next recrawl', () => {
  const excerpt = 'The wheel turned again on Monday, after a winter of repairs …';
  const { records, urls, shortcuts } = migrated((db) => {
    addPage(db, 1, `The wheel\n${excerpt}\nNext post`, { headings: ['The wheel'] });
    addPage(db, 2, `Mills\nThe wheel\n${excerpt}`, { headings: ['Mills', 'The wheel'] });
    addPage(db, 3, 'oak', {}, 0);
    db.exec("INSERT INTO links VALUES (1, 3, 'Next post'), (1, 2, 'The wheel'), (2, 1, 'The wheel')");
    db.exec("INSERT INTO siteModels VALUES ('http://a.test', '{}')");
  }, 2);
  expect([...records.all()].map(({ kind }) => kind)).toEqual(['content', 'listing', 'file']);
  expect([1, 3].map((id) => urls.get(id).validators)).toEqual([null, '{}']);
  expect(shortcuts.learnedOf('http://a.test')).toBeUndefined();
});

test('the changes that format 2 found keep their diffs', () => {
  const store = migrated((db) => {
    addPage(db, 1, 'third', { headings: [] });
    for (const [recrawl, mainText] of ['first', 'second'].entries()) {
      db.prepare('INSERT INTO recrawls VALUES (?, 1, 2, NULL)').run(recrawl + 1);
      const earlier = JSON.stringify({ title: '', mainText, files: [] });
      db.prepare("INSERT INTO changes VALUES (1, ?, 'changed', NULL, ?)").run(recrawl + 1, earlier);
    }
  }, 2);
  const diffs = [1, 2].flatMap((recrawl) => [...changesOf(store, { recrawl, diff: true })]);
  expect(diffs.map(({ diff }) => diff?.match(/^[-+].*/gm))).toEqual([
    ['-first', '+second'],
    ['-second', '+third'],
  ]);
});

test('a URL that format 2 took for a trap by its yield is set aside, and one with a looping path stays a trap', () => {
  const { urls, stats } = migrated((db) => {
    const insert = db.prepare(`INSERT INTO urls (url, host, state, reason, message, depth, via, pagesWithNothingNew)
      VALUES (?, 'a.test', 'discarded', 'trap', ?, 9, 'link', 3)`);
    insert.run('http://a.test/day/41', 'the last 40 pages like http://a.test/day/* had nothing new');
    insert.run('http://a.test/x/x/x/', 'its path grows while the content stays that of http://a.test/x/');
  }, 2);
  expect([1, 2].map((id) => urls.get(id).reason)).toEqual(['low-yield', 'trap']);
  expect(stats.setAside(5)).toEqual([{ pattern: 'http://a.test/day/*', count: 1 }]);
});
