// What scoring and the frontier cost. Each figure is a ratio of runs that take turns.
// usage: npm run build && node bench/scoring.mjs [rendered] [http] [frontier]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock } from '../dist/clock.js';
import { parseOptions } from '../dist/config/options.js';
import { readHtml } from '../dist/content/page.js';
import { createFolder } from '../dist/crawl/folder.js';
import { Admission } from '../dist/discovery/admission.js';
import { Frontier } from '../dist/frontier/frontier.js';
import { crawl } from '../dist/index.js';
import { Pipeline } from '../dist/pipeline/pipeline.js';
import { topicTermsOf } from '../dist/scoring/topic.js';
import { Scope } from '../dist/urls/scope.js';

const TOPIC = 'honey bees';
const LATENCY_MS = 20;
const SITE_PAGES = 5000;

/** Page `n` of a site: 400 words, a menu of 30 links, and 20 links of its own. One folder in ten is on the topic. */
function pageOf(n, pages) {
  let state = n + 1;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const syllables = (number) =>
    [...number.toString(8)].map((digit) => 'ba de fi go ku la me no'.split(' ')[digit]).join('');
  const word = () => (n % 10 === 3 && random() < 0.04 ? TOPIC : syllables(Math.floor(20_000 ** random()) + 8));
  const words = (length) => Array.from({ length }, word).join(' ');
  const item = (to, label) => `<li><a href="/f${to % 10}/${to}">${label}</a></li>`;
  const menu = Array.from({ length: 30 }, (_, to) => item(to, syllables(to + 64)));
  const own = Array.from({ length: 20 }, () => item(Math.floor(random() * pages), words(3)));
  const prose = Array.from({ length: 8 }, () => `<p>${words(50)}.</p>`);
  return `<!doctype html><html lang="en"><title>${words(4)}</title><nav><ul>${menu.join('')}</ul></nav>
    <main><h1>${words(4)}</h1>${prose.join('')}<ul>${own.join('')}</ul></main>`;
}

const numberOf = (url) => Number(/\d+$/.exec(url)?.[0] ?? 0);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const scratch = () => mkdtempSync(join(tmpdir(), 'dowser-bench-'));

async function serve() {
  const pages = Array.from({ length: SITE_PAGES }, (_, n) => pageOf(n, SITE_PAGES));
  const server = createServer(({ url }, response) => {
    if (url.includes('.')) response.writeHead(404).end();
    else
      setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(pages[numberOf(url)]), LATENCY_MS);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send(server.address().port);
  process.on('disconnect', () => process.exit());
}

async function compareCrawls(name, options, rounds) {
  const site = fork(import.meta.filename, ['serve']);
  const [port] = await once(site, 'message');
  const secondsFor = async (topic) => {
    const dir = scratch();
    const began = performance.now();
    const { states } = await crawl({ seeds: [`http://127.0.0.1:${port}/`], out: dir, delay: 0, topic, ...options })
      .finished;
    const seconds = (performance.now() - began) / 1000;
    rmSync(dir, { recursive: true });
    if (states.done < 0.95 * options.maxPages) throw new Error(`only ${states.done} pages were saved`);
    return seconds;
  };
  try {
    await secondsFor(TOPIC);
    const [plain, scored] = [[], []];
    for (let round = 0; round < rounds; round++) {
      plain.push(await secondsFor());
      scored.push(await secondsFor(TOPIC));
    }
    const rate = (times) => (options.maxPages / median(times)).toFixed(1);
    const ratios = scored.map((seconds, round) => seconds / plain[round]);
    console.log(`${name}: ${rate(plain)} pages/s without a topic, ${rate(scored)} with one`);
    console.log(
      `  time with ÷ without: ${median(ratios).toFixed(2)} (${ratios.map((each) => each.toFixed(2)).join(', ')})`,
    );
  } finally {
    site.disconnect();
  }
}

/** A crawl with `waiting` URLs in its frontier. `step` leases and settles one, and gives the time that took. */
function crawlWith(waiting) {
  const origin = 'http://127.0.0.1';
  const dir = scratch();
  const options = parseOptions({ seeds: [origin], delay: 0, topic: TOPIC });
  const { store, close } = createFolder(dir, options);
  store.meta.set({ topicTerms: topicTermsOf(TOPIC, []) });
  const frontier = new Frontier(store, options);
  const admission = new Admission(new Scope('host', [origin]), options);
  const { signal } = new AbortController();
  const pipeline = new Pipeline({ store, states: frontier.states, admission, clock: systemClock, signal }, options);
  pipeline.discovery.addListed(Array.from({ length: waiting }, (_, n) => `${origin}/f${n % 10}/${n}`));
  return {
    async step() {
      let began = performance.now();
      const next = frontier.peek();
      if (pipeline.screen(next)) throw new Error(`${next.url} was refused`);
      const row = frontier.lease(next);
      const leaseMs = performance.now() - began;
      const { url } = row;
      const html = pageOf(numberOf(url), waiting);
      const { content } = readHtml({ html, url, encoding: 'utf-8' });
      began = performance.now();
      const capture = { kind: 'page', fetchedBy: 'http', url, status: 200, headers: {}, html, content };
      await pipeline.process(row, { capture, outcome: { kind: 'save', capture, follow: true }, startedAt: 0 });
      frontier.release(row);
      return leaseMs + performance.now() - began;
    },
    async close() {
      await pipeline.close();
      close();
      rmSync(dir, { recursive: true });
    },
  };
}

async function compareFrontiers() {
  const crawls = [crawlWith(10_000), crawlWith(1_000_000)];
  const [warmUp, steps] = [200, 1000];
  const sums = [0, 0];
  for (let step = -warmUp; step < steps; step++) {
    for (const [at, each] of crawls.entries()) {
      const ms = await each.step();
      if (step >= 0) sums[at] += ms;
    }
  }
  for (const each of crawls) await each.close();
  const [few, many] = sums.map((sum) => (sum / steps).toFixed(2));
  console.log(`lease and settle with a topic: ${few} ms with 10,000 waiting, ${many} ms with 1,000,000`);
  console.log(`  ratio: ${(sums[1] / sums[0]).toFixed(2)}`);
}

const PARTS = {
  rendered: () => compareCrawls('rendered', { render: 'always', maxPages: 150, concurrency: 4 }, 9),
  http: () => compareCrawls('over HTTP', { render: 'never', maxPages: 2000, concurrency: 16, hostConcurrency: 16 }, 3),
  frontier: () => compareFrontiers(),
};

const asked = process.argv.slice(2);
if (asked[0] === 'serve') await serve();
else {
  for (const name of asked.length ? asked : Object.keys(PARTS)) {
    if (!PARTS[name]) throw new Error(`there is no part "${name}"; choose from ${Object.keys(PARTS).join(', ')}`);
    await PARTS[name]();
  }
}
