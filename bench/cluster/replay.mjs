// Records the captures of a whole site, then runs workers that answer from the recording, with no fetch and no parse.
import { decode, encode } from '../../dist/cluster/codec.js';
import { runWorker } from '../../dist/cluster/worker.js';
import { parseOptions } from '../../dist/config/options.js';
import { identityOf } from '../../dist/crawl/identity.js';
import { renderAll } from '../../dist/fetch/pool.js';
import { renderSettingsOf } from '../../dist/fetch/settings.js';
import { ALL_KINDS } from '../../dist/net/address-guard.js';
import { pathOf, serveSite } from './site.mjs';

const { url, pages, workers, concurrency } = JSON.parse(process.argv[2]);
const { origin } = await serveSite({ pages });
const { signal } = new AbortController();
const recording = new Map();

let taken = 0;
const options = parseOptions({ render: 'never' });
const everyPage = {
  take: () => (taken < pages ? { id: taken, url: origin + pathOf(taken++), fullLoad: false } : undefined),
  started() {},
  settle: async (visit, capture) => void recording.set(visit.url, encode(capture)),
  done: () => recording.size === pages,
  onChange() {},
};
await renderAll(everyPage, renderSettingsOf(options, identityOf(options, ALL_KINDS)), { concurrency: 8, signal });

const renderer = {
  async check() {},
  render: (source, _settings, stopped) =>
    new Promise((resolve) => {
      stopped.addEventListener('abort', resolve);
      source.onChange(() => {
        const visit = source.take();
        source.started(visit);
        source.settle(visit, decode(recording.get(visit.url)));
      });
    }),
};
const start = (_, index) =>
  new Promise((notice) => runWorker({ url, name: `replay-${index}`, concurrency, renderer, signal, notice }));
await Promise.all(Array.from({ length: workers }, start));
console.log(`replaying ${origin}`);
