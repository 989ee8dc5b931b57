/** Finds the row of a URL as a person gives it. */
import { type Options, parseOptions } from '../config/options.js';
import { seedUrl } from '../config/seeds.js';
import { Admission } from '../discovery/admission.js';
import { UsageError } from '../errors.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
import { Scope } from '../urls/scope.js';

/** What can be said of a URL that the crawl never met. */
function whyUnknown({ meta, stats, urls }: Store, url: string, options: Options): string {
  const lookalikes = [
    url.replace(/\/?$/, (slash) => (slash ? '' : '/')),
    url.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http')),
  ];
  const lookalike = lookalikes.find((each) => urls.find(each));
  if (lookalike) return `it does know ${lookalike}`;
  const scope = new Scope(options.scope, [...options.seeds, ...(meta.get('landings') ?? [])]);
  const refusal = new Admission(scope, options).refuse(url);
  if (refusal) return `it would have been refused: ${refusal.message}`;
  const { waiting, processing } = stats.states();
  const unvisited = waiting + processing ? `, but ${waiting + processing} known URLs have not been visited yet` : '';
  return `no page that was read links to it${unvisited}`;
}

export function rowOf(store: Store, typed: string): UrlRow {
  const options = parseOptions(store.meta.get('options') ?? {});
  const base = typed.startsWith('/') ? options.seeds[0] : undefined;
  const href = (base ? URL.parse(typed, base)?.href : seedUrl(typed)) ?? '';
  const url = normalise(href, options.ignoreParam);
  if (!url) throw new UsageError(`expected an http or https URL, but got "${typed}"`);
  const asRoute = normalise(href, options.ignoreParam, true) ?? url;
  const row = store.urls.find(asRoute) ?? store.urls.find(url) ?? store.urls.savedAt(url);
  if (row) return row;
  const passedThrough = store.attempts.urlIdAt(url);
  if (passedThrough) return store.urls.get(passedThrough);
  throw new UsageError(`this crawl does not know ${url}; ${whyUnknown(store, url, options)}`);
}
