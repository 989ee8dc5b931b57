// 5,000 full loads: does the rate hold, and does memory stay flat? Memory is the proportional set size, on Linux.
import { readdirSync, readFileSync } from 'node:fs';
import { timeDowser } from './crawlers/timed.mjs';
import { serveSite } from './sites/serve.mjs';

const [PAGES, BATCH] = [5000, 1000];

/** Megabytes of a process and of all that it has started. One that ends meanwhile counts as none. */
function memoryOf(pid, withChildren) {
  try {
    const own = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
    const tasks = withChildren ? readdirSync(`/proc/${pid}/task`) : [];
    const children = tasks.flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + memoryOf(child, true), own);
  } catch {
    return 0;
  }
}

const site = await serveSite('app', PAGES);
const samples = [];
const { records, complete } = await timeDowser(site, ['--render', 'always'], (child) => {
  const sampling = setInterval(
    () => samples.push({ at: Date.now(), node: memoryOf(child.pid), all: memoryOf(child.pid, true) }),
    2000,
  );
  child.once('exit', () => clearInterval(sampling));
});
site.close();

const times = records.map(({ fetchedAt }) => Date.parse(fetchedAt)).sort((a, b) => a - b);
const rates = [];
for (let first = 0; first < times.length; first += BATCH) {
  const [from, to] = [times[first], times[Math.min(first + BATCH, times.length) - 1]];
  const during = samples.filter(({ at }) => at >= from && at <= to);
  const median = (key) => Math.round(during.map((each) => each[key]).sort((a, b) => a - b)[during.length >> 1]);
  rates.push((1000 * BATCH) / (to - from));
  console.log(
    `pages ${first + 1} to ${first + BATCH}: ${rates.at(-1).toFixed(1)} pages/s, Node ${median('node')} MB, with the browser ${median('all')} MB`,
  );
}
console.log(
  `${complete}/${PAGES} complete; the last thousand ran at ${Math.round((100 * rates.at(-1)) / rates[0])}% of the first`,
);
if (complete < PAGES) process.exitCode = 1;
