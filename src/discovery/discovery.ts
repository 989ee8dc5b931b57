/** Brings seeds, sitemap entries and the links of pages into the frontier, as the planner has decided. */
import type { Options } from '../config/options.js';
import type { NewUrl, UrlStates } from '../frontier/url-states.js';
import type { Enqueued } from '../model.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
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
    this.#enqueue(this.#unknown(seeds).map((url) => this.#planner.seed(url)));
  }

  /** The entries of a sitemap. */
  addListed(listed: readonly string[]): void {
    const links = listed.map((url) => ({ url, text: '' }));
    const url = `${originOf(listed[0] ?? '')}/`;
    this.parts.admission.session.notePage({ url, text: '', hiddenValues: [], links });
    this.#enqueue(this.#unknown(listed).flatMap((url) => this.#planner.listed(url) ?? []));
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

  #unknown(hrefs: readonly string[]): string[] {
    const urls = new Set(hrefs.flatMap((href) => normalise(href, this.rules.ignoreParam) ?? []));
    return [...urls].filter((url) => !this.#find(url));
  }

  #enqueue(urls: readonly NewUrl[]): void {
    this.parts.store.db.transaction(() => {
      for (const url of urls) this.parts.states.enqueue(url);
    });
  }
}
