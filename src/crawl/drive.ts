/** Hands the frontier to whatever renders. */
import type { Options } from '../config/options.js';
import type { VisitSource } from '../model.js';
import type { Resolver } from '../net/address-guard.js';
import type { Identity } from '../net/identity.js';
import { renderSettingsOf } from '../render/settings.js';
import type { Store } from '../store/store.js';
import type { Notice } from './events.js';

export interface Drive {
  readonly source: VisitSource;
  readonly options: Options;
  readonly identity: Identity;
  readonly store: Store;
  readonly resolver?: Resolver;
  readonly signal: AbortSignal;
  notice(notice: Notice): void;
}

/** Throws, before a folder is made, if this machine cannot render the crawl. */
export async function checkRenderer(options: Options): Promise<void> {
  if (options.render === 'never') return;
  const { requireBrowser } = await import('../render/browser/find.js');
  await requireBrowser(options.browser);
}

/** Resolves when the source is done, or the signal aborts. */
export async function drive({ source, options, identity, resolver, signal }: Drive): Promise<void> {
  const { renderAll } = await import('../render/pool.js');
  const { concurrency, browser, onPage } = options;
  await renderAll(source, renderSettingsOf(options, identity), { concurrency, browser, onPage, resolver, signal });
}
