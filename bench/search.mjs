// Search time and export memory on a large crawl, which is made up in the store with no fetching.
// usage: node bench/search.mjs [--pages 100000] [--exports] [--dir FOLDER to keep the crawl in, or to take it from]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parseOptions } from '../dist/config/options.js';
import { createFolder } from '../dist/crawl/folder.js';
import { UrlStates } from '../dist/frontier/url-states.js';
import { openCrawl } from '../dist/index.js';
import { Database } from '../dist/store/database.js';
import { pageTokens } from '../dist/text/search-tokens.js';

const { values } = parseArgs({
  options: { pages: { type: 'string', default: '100000' }, dir: { type: 'string' }, exports: { type: 'boolean' } },
});
const pages = Number(values.pages);
const dir = values.dir ?? mkdtempSync(join(tmpdir(), 'dowser-bench-'));
const SITE = 'http://site.test';
const WORDS_PER_PAGE = 300;
const VOCABULARY = 50_000;

let state = 1;
/** A word's rank, by Zipf's law. */
function drawRank() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor(VOCABULARY ** (state / 2 ** 32));
}
const word = (rank) => `w${rank}`;
const han = (rank) => String.fromCodePoint(0x4e00 + (rank % 3000), 0x5e00 + Math.floor(rank / 7));

function save({ db, pages, files }, number) {
  const [spell, gap] = number % 5 === 4 ? [han, ''] : [word, ' '];
  const words = Array.from({ length: WORDS_PER_PAGE }, () => spell(drawRank()));
  const [title, text] = [words.slice(0, 5).join(gap), words.join(gap)];
  const url = `${SITE}/${number}`;
  const states = new UrlStates(db);
  const { id } = states.complete(states.enqueue({ url, depth: 1, via: 'link' }), { fetchedAt: Date.now() });
  const staged = files.stageCapture(url, { kind: 'page', html: `<title>${title}</title><p>${text}` });
  staged.publish();
  const { file } = staged.paths;
  const terms = Object.fromEntries(words.slice(0, 64).map((term) => [term, 0.125]));
  pages.save(id, {
    file,
    kind: 'content',
    title,
    text,
    mainText: text,
    details: {},
    changeDigest: number,
    terms,
    tokens: pageTokens(title, text),
  });
}

function build() {
  const { store, close } = createFolder(dir, parseOptions({ seeds: [SITE] }));
  for (let first = 0; first < pages; first += 100) {
    store.db.transaction(() => {
      for (let number = first; number < Math.min(first + 100, pages); number++) save(store, number);
    });
  }
  close();
}

function medianMs(work) {
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[2];
}

function timeSearches() {
  const db = Database.open(dir);
  const scanMs = medianMs(() => db.sql("SELECT count(*) FROM pages WHERE instr(mainText, ' w9000 ')").get());
  db.close();
  const stored = openCrawl(dir);
  const queries = {
    'a rare word': word(9000),
    'two middling words': `${word(150)} ${word(300)}`,
    'the commonest word': word(1),
    'the four commonest words': [1, 2, 3, 4].map(word).join(' '),
    'a phrase of the commonest words': `"${word(1)} ${word(2)}"`,
    'a prefix of 1,111 words': `${word(12)}*`,
    'a Chinese word': han(150),
    'the commonest Chinese character': han(1)[1],
    'no match': `${word(1)} zeppelin`,
  };
  const searches = Object.entries(queries).map(([name, query]) => [name, () => stored.search(query)]);
  const rows = [...searches, ['--similar', () => stored.similar(`${SITE}/7`)]].map(([query, search]) => {
    const ms = medianMs(search);
    return {
      query,
      hits: search().length,
      ms: Number(ms.toFixed(1)),
      'times as fast as a scan': Math.round(scanMs / ms),
    };
  });
  stored.close();
  console.table(rows);
}

/** Each export has a process of its own, whose peak is its memory. */
function peakMegabytes(format, include) {
  const source = `const { openCrawl } = await import(${JSON.stringify(import.meta.resolve('../dist/index.js'))});
    const [dir, format, out, include] = process.argv.slice(1);
    await openCrawl(dir).export(format, (await import('node:fs')).createWriteStream(out), { include: [include] });
    console.log(process.resourceUsage().maxRSS / 1024);`;
  return Math.round(
    execFileSync(process.execPath, ['--input-type=module', '-e', source, dir, format, devNull, include]),
  );
}

try {
  if (!Database.existsIn(dir)) build();
  timeSearches();
  if (values.exports) {
    const rows = ['jsonl', 'csv', 'markdown', 'wacz', 'chunks', 'llms-txt'].map((format) => {
      const [tenth, all] = [peakMegabytes(format, '0$'), peakMegabytes(format, '.')];
      return { format, 'MB for a tenth': tenth, 'MB for all': all, ratio: Number((all / tenth).toFixed(2)) };
    });
    console.table(rows);
  }
} finally {
  if (!values.dir) rmSync(dir, { recursive: true });
}
