// Real sites: the defaults' speed beside the faster of two Crawlee crawlers, and their main text and links beside those of `--render always`.
// usage: node bench/real.mjs [site ...]
import { timeCrawlee, timeDowser, waysOf } from './crawlers/timed.mjs';
import { differences } from './real/compare.mjs';
import { serveRealSite } from './real/serve.mjs';
import { SITES } from './real/sites.mjs';

const AT_ONCE = 8;
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SITES);
const unknown = names.find((name) => !Object.hasOwn(SITES, name));
if (unknown) {
  console.error(`There is no site "${unknown}". Choose from: ${Object.keys(SITES).join(', ')}.`);
  process.exit(2);
}

const ratios = [];
for (const name of names) {
  const site = await serveRealSite(SITES[name]);
  const measure = async (crawler, crawl) => {
    const before = site.requests();
    const result = await crawl();
    const figures = `${result.complete} pages in ${result.seconds.toFixed(1)} s, ${site.requests() - before} requests`;
    console.log(`${name.padEnd(11)}${crawler.padEnd(20)}${figures}`);
    return result;
  };
  const flags = ['--include', site.scope, '--concurrency', AT_ONCE];
  const peers = [];
  // On a thousand pages, the rendering crawler would take minutes only to come second.
  for (const peer of SITES[name].isLarge ? ['adaptive'] : ['rendering', 'adaptive'])
    peers.push(await measure(`Crawlee, ${peer}`, () => timeCrawlee(site, AT_ONCE, peer)));
  const always = await measure('Dowser, always', () => timeDowser(site, [...flags, '--render', 'always']));
  const auto = await measure('Dowser, auto', () => timeDowser(site, flags));
  site.close();
  // Crawlee counts a page once for each of its addresses, so times are compared, not rates.
  ratios.push(Math.min(...peers.map(({ seconds }) => seconds)) / auto.seconds);
  const found = differences(auto.records, always.records);
  console.log(
    `${name.padEnd(11)}${ratios.at(-1).toFixed(1)}x the faster peer ${waysOf(auto.records)}, ${found.length} pages differ`,
  );
  for (const line of found) console.log(`  ${line}`);
  if (found.length) process.exitCode = 1;
}
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`Geometric mean: ${mean.toFixed(1)}x the faster peer`);
