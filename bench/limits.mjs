// Below its limits, input should cost in proportion to its size: ten times as much, about ten times as long.
import { Readable } from 'node:stream';
import { readHtml } from '../dist/content/page.js';
import { InputReader } from '../dist/fetch/shortcuts/learning/inputs.js';
import { scriptsOf } from '../dist/fetch/shortcuts/learning/scripts.js';
import { RobotsRules } from '../dist/robots/rules.js';
import { parseSitemap } from '../dist/robots/sitemap-parser.js';
import { normalise } from '../dist/urls/normalise.js';

const url = 'http://site.test/';
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
function page(html) {
  const raw = {
    url,
    elements: readHtml({ html: `${html}<script src=a.js></script>`, url, encoding: 'utf-8' }).elements,
  };
  return new InputReader().read(raw, scriptsOf(raw), new Map());
}

/** Each with the larger of its two sizes, its input, and the work. */
const SHAPES = [
  [
    'URL length',
    8000,
    (size) => `${url}?${many(size / 8, (index) => `k${index % 99}=%7e&`)}`,
    (href) => normalise(href),
  ],
  ['links on a page', 50_000, (size) => many(size, (index) => `<a href="/${index}">link</a> `), page],
  ['elements', 450_000, (size) => '<p class="row">row'.repeat(size), page],
  ['depth', 990, (size) => `${'<div>words '.repeat(size)}${'</div>'.repeat(size)}`.repeat(20), page],
  [
    'inline script',
    5_000_000,
    (size) => `<script>${`f("a", '\\'b', 12); // "it's\n`.repeat(size / 28)}</script>`,
    page,
  ],
  [
    'robots.txt',
    500_000,
    (size) => `User-agent: *\n${many(size / 30, (index) => `Disallow: /*a*a*a*a*${index}\n`)}`,
    (text) => new RobotsRules(text).forbiddenBy(url + 'a'.repeat(200)),
  ],
  [
    'sitemap',
    500_000,
    (size) => Buffer.from(`<urlset>${many(size, (index) => `<url><loc>${url}${index}</loc></url>`)}`),
    (bytes) => Readable.from(parseSitemap(Readable.from(bytes))).toArray(),
  ],
];

async function quickestMs(work, input) {
  const times = [];
  for (let round = 0; round < 3; round++) {
    const begun = performance.now();
    await work(input);
    times.push(performance.now() - begun);
  }
  return Math.min(...times);
}

for (const [name, size, make, work] of SHAPES) {
  const large = await quickestMs(work, make(size));
  const small = await quickestMs(work, make(size / 10));
  console.log(
    `${name.padEnd(16)}${large.toFixed(1).padStart(8)} ms at ${size}, ${(large / small).toFixed(1)}x the time of a tenth`,
  );
}
