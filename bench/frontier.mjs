// What a lease and a settle cost with 10,000 and with 1,000,000 URLs waiting over 1,000 hosts. Nothing is fetched:
// the benchmark stands where the renderer would, and makes up each capture.
import { hash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { readHtml } from '../dist/content/page.js';
import { startCrawl } from '../dist/crawl/start.js';

const [HOSTS, MEASURED] = [1000, 2000];
let made = 0;
const wordFor = (number) =>
  (Math.imul(number, 2654435761) >>> 0).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
// Labels that came round in order would make pages alike, and those are loaded twice.
const labelFor = (number) => wordFor(hash('sha1', String(number), 'buffer').readUInt32BE() % 5000);
const urlFor = (number) => `http://host${number % HOSTS}.test/${wordFor(number % 37)}/${wordFor(number)}`;

/** A page with links to `fresh` URLs that are new, and to `known` that are spread over the whole frontier. */
function captureOf(url, fresh, known) {
  const targets = [
    ...Array.from({ length: fresh }, () => made++),
    ...Array.from({ length: known }, (_, index) => (Math.imul(made + index, 40503) >>> 0) % made),
  ];
  const words = Array.from({ length: 50 }, (_, index) => wordFor((made * 31 + index * index * 97) % 20_000));
  const html = `<title>${url}</title><p>${words.join(' ')}</p>${targets.map((each) => `<p><a href="${urlFor(each)}">${labelFor(each)}</a>`).join('')}`;
  const { content } = readHtml({ html, url, encoding: 'utf-8' });
  return { kind: 'page', fetchedBy: 'http', url, status: 200, headers: {}, html, content, isStatic: true };
}

/** Gives the milliseconds spent in the source, for each page. */
async function visit(source, pages, fresh, known) {
  let spent = 0;
  for (let page = 0; page < pages; page++) {
    const begun = performance.now();
    const next = source.take();
    const leasing = performance.now() - begun;
    const capture = captureOf(next.url, fresh, known);
    const resumed = performance.now();
    source.started(next);
    await source.settle(next, capture);
    spent += leasing + performance.now() - resumed;
    await breathe();
  }
  return spent / pages;
}

const out = mkdtempSync(join(tmpdir(), 'dowser-bench-'));
let running;
const source = await new Promise((resolve) => {
  const idle = { take() {}, started() {}, async settle() {}, done: () => false, onChange() {} };
  const options = {
    seeds: [urlFor(made++)],
    out,
    scope: 'any',
    delay: 0,
    render: 'never',
    ignoreRobots: true,
    sitemap: 'skip',
  };
  running = startCrawl(options, { resolver: async () => [], wrapSource: (real) => resolve(real) ?? idle });
});
const costs = [];
for (const size of [10_000, 1_000_000]) {
  while (running.progress().states.waiting < size) await visit(source, 1, 1000, 0);
  await visit(source, MEASURED / 4, 1, 19);
  costs.push(await visit(source, MEASURED, 1, 19));
  const { waiting } = running.progress().states;
  console.log(`${waiting} waiting: ${costs.at(-1).toFixed(2)} ms for a lease and a settle with 20 links`);
}
console.log(
  `${(costs[1] / costs[0]).toFixed(2)}x the cost; Node's peak memory ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
);
await running.stop();
rmSync(out, { recursive: true });
