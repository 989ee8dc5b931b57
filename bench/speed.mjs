// Complete pages a second over the whole process, beside Crawlee at the best of several fixed concurrencies.
import { timeCrawlee, timeDowser, waysOf } from './crawlers/timed.mjs';
import { serveSite } from './sites/serve.mjs';

for (const kind of ['app', 'static']) {
  const site = await serveSite(kind);
  const line = (name, { rate, complete }) =>
    `${kind.padEnd(7)}${name.padEnd(22)}${rate.toFixed(1).padStart(6)} pages/s, ${complete}/${site.size} complete`;
  let best = 0;
  for (const concurrency of [8, 16]) {
    const result = await timeCrawlee(site, concurrency);
    best = Math.max(best, result.rate);
    console.log(line(`Crawlee, ${concurrency} at once`, result));
  }
  for (const render of ['always', 'auto']) {
    const result = await timeDowser(site, ['--render', render]);
    console.log(
      `${line(`Dowser, ${render}`, result)}, ${(result.rate / best).toFixed(1)}x Crawlee ${waysOf(result.records)}`,
    );
    if (result.complete < site.size) process.exitCode = 1;
  }
  site.close();
}
