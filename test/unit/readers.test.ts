import { serialize } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { NO_EXTRACTION } from '../../dist/config/extraction.js';
import { captureOf, parseDownload } from '../../dist/fetch/http/read.js';
import { Readers } from '../../dist/fetch/http/readers.js';
import { Inspector } from '../../dist/fetch/shortcuts/learning/inspector.js';
import { analyse } from '../../dist/pipeline/analyse.js';
import { Database } from '../../dist/store/database.js';
import { LinkLists } from '../../dist/store/link-lists.js';
import { scratch } from '../rig/scratch.js';
import { anchors, doc, js, numbered } from '../rig/site.js';

const taskFor = (html: string) => ({
  download: { kind: 'download', url: 'http://site.test/', status: 200, headers: {}, body: Buffer.from(html) } as const,
  extraction: NO_EXTRACTION,
  analysis: { boilerplate: [] },
});

test('a thread reads a page as the main thread does, and leaves it one that has something unknown', async () => {
  const readers = new Readers({ spentMs: -1, shareOfRun: -1 }, 1);
  onTestFinished(() => readers.close());
  const task = taskFor(doc('水獭', anchors('/a')));
  const here = readers.timed(
    () => task,
    () => captureOf(parseDownload(task.download), NO_EXTRACTION),
  );
  await expect.poll(() => readers.isReady, { timeout: 20_000 }).toBe(true);
  expect((await readers.read(task))?.capture).toEqual({ ...here, analysis: await analyse(here, task.analysis) });
  const inspector = { name: 'new', bytes: serialize(new Inspector(NO_EXTRACTION).save()) };
  expect((await readers.read({ ...task, inspector }))?.inspection?.unknown).toEqual([]);
  expect(await readers.read({ ...taskFor(doc('app', js('draw()'))), inspector })).toBeUndefined();
});

test("a menu's links are stored about once, and each page gets its own back in order", () => {
  const db = Database.create(scratch());
  onTestFinished(() => db.close());
  const lists = new LinkLists(db);
  const menu = numbered('http://site.test/guide/', 300);
  for (const own of numbered('http://site.test/own/', 50)) {
    const links = [own, ...menu, `${own}/next`];
    expect(lists.get(lists.add(links))).toEqual(links);
  }
  const stored = db.sql<number>('SELECT sum(length(links)) FROM linkRuns').pluck().get();
  expect(stored).toBeLessThan(15 * JSON.stringify(menu).length);
});
