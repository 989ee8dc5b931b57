/** Hands the frontier to whatever renders. */
import type { Options } from '../config/options.js';
import { UsageError } from '../errors.js';
import { type Machine, renderSettingsOf } from '../fetch/settings.js';
import type { Notice, VisitSource } from '../model.js';
import type { Resolver } from '../net/address-guard.js';
import type { Identity } from '../net/identity.js';
import type { WorkerReport } from '../store/meta.js';
import type { Store } from '../store/store.js';

export interface Drive extends Pick<Machine, 'onNoSandbox'> {
  readonly source: VisitSource;
  readonly options: Options;
  readonly identity: Identity;
  readonly store?: Store;
  readonly resolver?: Resolver;
  readonly signal: AbortSignal;
  /** Stands in for a browser of the crawl's own, as one that is already open does. */
  readonly render?: (source: VisitSource, signal: AbortSignal) => Promise<void>;
  notice(notice: Notice): void;
}

/** Throws, before a folder is made, if the crawl cannot be rendered: by this machine, or else by its cluster. */
export async function checkRenderer(options: Options): Promise<void> {
  const { redis, render, browser, pdf, signIn } = options;
  if (pdf && render === 'never') {
    const problem = 'only a browser prints a page; leave out --pdf or --render never';
    throw new UsageError(`pdf: ${problem}`, { pdf: problem });
  }
  if (redis) {
    const hook = options.beforeLoad ? 'beforeLoad' : options.onPage && 'onPage';
    const problem = `it runs beside the browser, and a function cannot travel to a worker; leave out ${hook} or redis`;
    if (hook) throw new UsageError(`${hook}: ${problem}`, { [hook]: problem });
    const { checkRedis } = await import('../cluster/coordinator.js');
    await checkRedis(redis);
  } else if (render !== 'never' || signIn) {
    const { requireBrowser } = await import('../fetch/browser/find.js');
    await requireBrowser(browser);
  }
}

/** Resolves when the source is done, or the signal aborts. */
export async function drive({
  source,
  options,
  identity,
  store,
  resolver,
  signal,
  render,
  notice,
  onNoSandbox,
}: Drive): Promise<void> {
  if (render) return render(source, signal);
  const { redis, concurrency, browser, beforeLoad, onPage } = options;
  const settings = renderSettingsOf(options, identity);
  const report = (workers: WorkerReport[]): void => store?.meta.set({ workers });
  report([]);
  if (redis) {
    const { coordinate } = await import('../cluster/coordinator.js');
    await coordinate(source, settings, { url: redis, concurrency, signal, notice, report });
  } else {
    const { renderAll } = await import('../fetch/pool.js');
    await renderAll(source, settings, { concurrency, browser, beforeLoad, onPage, resolver, signal, onNoSandbox });
  }
}
