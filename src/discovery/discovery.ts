/** Brings seeds, sitemap entries and the links of pages into the frontier, as the planner has decided. */
import type { Options } from '../config/options.js';
import type { UrlStates } from '../frontier/url-states.js';
import type { Enqueued } from '../model.js';
import type { SitemapEntry } from '../robots/sitemap-parser.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { endsInRecordId, normalise } from '../urls/normalise.js';
import { originOf } from '../urls/parameters.js';
import { addEnqueued } from './enqueued.js';
import { type LinkPlan, LinkPlanner, type PlanningParts, type PlanningRules } from './link-planner.js';
import { ShortestPaths } from './shortest-paths.js';

export type DiscoveryRules = PlanningRules & Pick<Options, 'ignoreParam'>;

export interface DiscoveryParts extends PlanningParts {
  readonly store: Pick<Store, 'db' | 'urls' | 'links'>;
  readonly states: UrlStates;
}

export class Discovery {
  readonly #planner: LinkPlanner;
  readonly #paths: ShortestPaths;

  constructor(
    private readonly parts: DiscoveryParts,
    private readonly rules: DiscoveryRules,
  ) {
    this.#planner = new LinkPlanner(parts, rules);
    this.#paths = new ShortestPaths(parts.store, parts.states, parts.scorer, rules);
  }

  addSeeds(seeds: readonly string[]): void {
    // A page that is read by itself is loaded as it was typed, since no link can bring its other spelling.
    const isRoute = (href: string): boolean => this.parts.admission.scope.kind === 'page' || endsInRecordId(href);
    const unknown = [...this.#normalised(seeds, isRoute)].filter((url) => !this.#find(url));
    const added = unknown.map((url) => this.#planner.seed(url));
    this.parts.store.db.transaction(() => {
      for (const url of added) this.parts.states.enqueue(url);
    });
  }

  /** The entries of a sitemap. */
  addListed(listed: readonly string[]): void {
    const links = listed.map((url) => ({ url, text: '' }));
    const url = `${originOf(listed[0] ?? '')}/`;
    this.parts.admission.session.notePage({ url, text: '', hiddenValues: [], links });
    const { store, states } = this.parts;
    const rows = [...this.#normalised(listed)].map((each) => [each, this.#find(each)] as const);
    const added = rows.flatMap(([each, known]) => (known ? [] : (this.#planner.listed(each) ?? [])));
    store.db.transaction(() => {
      for (const each of added) states.enqueue(each);
      // The site names these as its pages, so they are never set aside.
      for (const [, known] of rows)
        if (known?.maySetAside)
          states.addEvidence(known, { maySetAside: 0 }, known.reason === 'low-yield' ? {} : undefined);
    });
  }

  /** For a quick recrawl that began at `since`: the pages that a sitemap or a feed dates after their last visit wait again. */
  revisitDated(listed: readonly SitemapEntry[], since: number): void {
    const { store, states } = this.parts;
    store.db.transaction(() => {
      for (const { url, modifiedAt = 0 } of listed) {
        const known = modifiedAt ? this.#find(normalise(url, this.rules.ignoreParam) ?? url) : undefined;
        const row = known?.duplicateOf && known.digest === null ? store.urls.get(known.duplicateOf) : known;
        const hasEnded = row?.fetchedAt && row.state !== 'waiting' && row.state !== 'processing';
        if (hasEnded && row.fetchedAt < Math.min(modifiedAt, since)) states.revisit(row);
      }
    });
  }

  /** Gives the row of a URL that `row` is another address of. */
  addInPlaceOf(row: UrlRow, url: string): UrlRow {
    return this.#find(url) ?? this.parts.states.enqueue(this.#planner.inPlaceOf(row, url));
  }

  /** Call within a transaction. */
  addLinks(parent: UrlRow, plan: LinkPlan): void {
    const { store, states, extractor } = this.parts;
    for (const { url, text } of plan.added) store.links.add(parent.id, states.enqueue(url).id, text);
    for (const { id, text } of plan.edges) store.links.add(parent.id, id, text);
    for (const { id, evidence, admission } of plan.updates) states.addEvidence(store.urls.get(id), evidence, admission);
    for (const id of plan.nearer) this.#paths.lowerDepth(id, parent);
    for (const id of plan.lessTunnelled) this.#paths.lowerTunnel(id, plan.tunnel);
    states.countLink(plan.counted, plan.rank);
    extractor?.countLinks(plan.added.flatMap(({ features }) => features ?? []));
  }

  /** Call within a transaction, after `addLinks`. */
  addEnqueued(parent: UrlRow, enqueued: readonly Enqueued[]): void {
    const normalised = enqueued.flatMap(({ url: href, data }) => {
      const url = normalise(href, this.rules.ignoreParam);
      return url ? { url, data } : [];
    });
    addEnqueued(parent, normalised, this.parts, this.rules);
  }

  #find(url: string): UrlRow | undefined {
    return this.parts.store.urls.savedAt(url) ?? this.parts.store.urls.find(url);
  }

  #normalised(hrefs: readonly string[], isRoute?: (href: string) => boolean): Set<string> {
    return new Set(hrefs.flatMap((href) => normalise(href, this.rules.ignoreParam, isRoute?.(href)) ?? []));
  }
}
