/** Turns seeds, links and sitemap entries into rows: normalised, admitted, scored and placed in the frontier. */
import type { Options } from '../config/options.js';
import type { Variants } from '../dedup/url-parameters.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Link, SkipReason } from '../model.js';
import { type GraphFeatures, rankShare } from '../scoring/importance.js';
import type { LinkFeatures, Referrer } from '../scoring/link-features.js';
import { cluesIn, type LinkOccurrence, type Scorer } from '../scoring/scorer.js';
import type { Target } from '../store/link-targets.js';
import type { Store } from '../store/store.js';
import type { UrlChange, UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
import type { Admission } from './admission.js';
import { Paths } from './shortest-paths.js';
import { shortfallOf, stateFor, type Thresholds } from './thresholds.js';

export type DiscoveryRules = Thresholds &
  Pick<Options, 'strategy' | 'compare' | 'ignoreParam' | 'scoreLink' | 'filterLink'>;

export interface DiscoveryParts {
  readonly store: Pick<Store, 'urls' | 'leads'>;
  readonly frontier: Pick<Frontier, 'noteChanged'>;
  readonly admission: Admission;
  readonly scorer: Scorer;
  readonly variants: Variants;
}

/** What a page hands down to its links. See the columns of the same names. */
export interface InheritedState extends Pick<UrlRow, 'tunnel' | 'barren'> {
  /** Absent without a topic. */
  readonly referrer?: Referrer;
}

/** The distinct pages among a page's links, each with its links, of which the first says most. */
export type Targets = ReadonlyMap<string, readonly [Link, ...Link[]]>;

/** A page of contents may link to many places in one page. */
const MOST_LINKS_PER_TARGET = 4;

/** Each further in-link moves a score less, so a URL that every menu links to is scored again ever more seldom. */
const isTelling = (inlinks: number): boolean => inlinks <= 8 || (inlinks & (inlinks - 1)) === 0;

/** Call within a transaction. */
export class Discovery {
  readonly #paths: Paths;
  /** The order or a hook depends on every link. */
  readonly #heedsEveryLink: boolean;

  constructor(
    private readonly parts: DiscoveryParts,
    private readonly rules: DiscoveryRules,
  ) {
    this.#paths = new Paths(parts, rules);
    this.#heedsEveryLink = rules.strategy === 'dfs' || Boolean(rules.compare || rules.scoreLink);
  }

  addSeeds(seeds: readonly string[]): void {
    const { scorer, admission } = this.parts;
    for (const url of this.#unknown(seeds)) {
      const standing = { url, depth: 0, inlinks: 0, rank: 1 };
      const placed = scorer.place(standing, undefined, { isSeed: true });
      this.#add({ via: 'seed', ...standing, ...placed, ...stateFor(admission.refuseSeed(url)) });
    }
  }

  /** A sitemap lists a whole site, so only what the crawl admits is recorded. */
  addListed(listed: readonly string[]): void {
    const { scorer, admission } = this.parts;
    for (const url of this.#unknown(listed)) {
      if (admission.refuse(url)) continue;
      const standing = { url, depth: 1, inlinks: 0, rank: 0 };
      const clues = scorer.focus?.finder.ofUrl(url);
      const placed = scorer.place(standing, clues, {});
      if (this.#filtered(standing, placed.score, {})) continue;
      const refusal = shortfallOf({ ...standing, ...placed, tunnel: 0 }, this.rules);
      this.#add({
        via: 'sitemap',
        ...standing,
        ...placed,
        clues: clues ? JSON.stringify(clues) : null,
        ...stateFor(refusal),
      });
    }
  }

  /** The row of a URL that `row` stands for. If it is new, it takes over the standing of `row`. */
  addInPlaceOf(row: UrlRow, url: string): UrlRow {
    const { store, admission } = this.parts;
    const { depth, via, parentId, inlinks, rank, score, scoreParts, tunnel, barren, priority } = row;
    const standing = { url, depth, parentId, inlinks, rank, score, scoreParts, tunnel, barren, priority };
    const clues = row.clues && JSON.stringify({ ...cluesIn(row.clues), paid: undefined });
    return (
      store.urls.savedAt(url) ??
      store.urls.find(url) ??
      this.#add({
        ...standing,
        clues,
        via: via === 'seed' ? 'link' : via,
        ...stateFor(admission.refuse(url) ?? this.#filtered(standing, score, {})),
      })
    );
  }

  targetsOf(links: readonly Link[]): Targets {
    const targets = new Map<string, [Link, ...Link[]]>();
    for (const link of links) {
      const normal = normalise(link.url, this.rules.ignoreParam);
      if (!normal) continue;
      const url = this.parts.variants.withoutTokens(normal);
      const known = targets.get(url);
      if (!known) targets.set(url, [link]);
      else if ((known[0].inMenu && !link.inMenu) || !known[0].text) known.unshift(link);
      else if (known.length < MOST_LINKS_PER_TARGET) known.push(link);
    }
    return targets;
  }

  /** Gives the number of new URLs that have clues to the topic. */
  addLinks(parent: UrlRow, targets: Targets, legacy: InheritedState): number {
    const { store, scorer } = this.parts;
    const share = rankShare(parent.rank, targets.size);
    const known = store.leads.targets([...targets.keys()]);
    const counted: number[] = [];
    const found: LinkFeatures[] = [];
    let index = 0;
    for (const [url, links] of targets) {
      const target = known[index];
      const foundOn = { visitOrder: parent.visitOrder ?? 0, position: index++ / targets.size };
      const sighting = { foundOn, link: links[0], parent: parent.url };
      if (!target) {
        const clues = this.#addLinked(
          { url, depth: parent.depth + 1, inlinks: 1, rank: share },
          parent,
          links,
          legacy,
          sighting,
        );
        if (clues) found.push(clues);
      } else if (target.id !== parent.id) {
        const isNews = store.urls.link(parent.id, target.id, links[0].text);
        const isCounted = this.#addEvidence(target, parent, links, legacy, sighting, isNews ? share : undefined);
        if (isNews && !isCounted) counted.push(target.id);
        if (target.depth > parent.depth + 1) this.#paths.shorten(target.id, parent);
        if (target.tunnel > legacy.tunnel) this.#paths.surface(target.id, legacy.tunnel);
      }
    }
    store.leads.countLink(counted, share);
    scorer.focus?.finder.countLinks(found);
    return found.length;
  }

  #addLinked(
    standing: GraphFeatures,
    parent: UrlRow,
    links: readonly [Link, ...Link[]],
    legacy: InheritedState,
    sighting: LinkOccurrence,
  ): LinkFeatures | undefined {
    const { store, scorer, admission } = this.parts;
    const [link] = links;
    const { tunnel, barren, referrer } = legacy;
    const barred = admission.refuse(standing.url, link);
    const finder = barred ? undefined : scorer.focus?.finder;
    const clues = referrer && finder?.withLinks(finder.ofUrl(standing.url), links, referrer);
    const placed = scorer.place(standing, clues, sighting);
    const refusal = barred ?? this.#filtered(standing, placed.score, sighting);
    const row = this.#add({
      via: link.via,
      parentId: parent.id,
      ...standing,
      ...placed,
      clues: clues ? JSON.stringify(clues) : null,
      tunnel,
      barren: refusal ? 0 : barren,
      ...stateFor(refusal ?? shortfallOf({ depth: standing.depth, score: placed.score, tunnel }, this.rules)),
    });
    store.urls.link(parent.id, row.id, link.text);
    return clues;
  }

  /** `share` is absent if the link was known. Tells whether the row was written, with the link counted. */
  #addEvidence(
    target: Target,
    parent: UrlRow,
    links: readonly Link[],
    legacy: InheritedState,
    sighting: LinkOccurrence,
    share?: number,
  ): boolean {
    const { store, scorer, frontier } = this.parts;
    const isFirstLink = share !== undefined && target.inlinks === 0;
    if (!target.isOpen && !isFirstLink) return false;
    const before = cluesIn(target.clues);
    const clues = before && legacy.referrer ? scorer.focus?.finder.withLinks(before, links, legacy.referrer) : before;
    const counts = share !== undefined && (this.#heedsEveryLink || isTelling(target.inlinks + 1));
    if (clues === before && !counts && legacy.barren >= target.barren) return false;

    const row = store.urls.get(target.id);
    const standing = { inlinks: row.inlinks + Number(share !== undefined), rank: row.rank + (share ?? 0) };
    const change: UrlChange = {
      ...standing,
      ...(row.via === 'sitemap' && row.parentId === null && { parentId: parent.id }),
    };
    if (target.isOpen) {
      const placed = scorer.place({ url: row.url, depth: row.depth, ...standing }, clues, sighting);
      const barren = Math.min(row.barren, legacy.barren);
      Object.assign(change, placed, { barren, clues: clues ? JSON.stringify(clues) : null });
      const isTrapped = row.reason === 'trap' && barren > 0;
      if (row.state !== 'waiting' && !isTrapped)
        Object.assign(change, stateFor(shortfallOf({ ...row, ...placed }, this.rules)));
    }
    frontier.noteChanged(store.urls.change(row, change));
    return true;
  }

  #filtered(
    { url, depth, inlinks }: GraphFeatures,
    score: number,
    { link, parent }: LinkOccurrence,
  ): SkipReason | undefined {
    const { filterLink } = this.rules;
    if (
      !filterLink ||
      filterLink({ url, depth, inlinks, score, text: link?.text ?? '', context: link?.context ?? '', parent })
    )
      return undefined;
    return { reason: 'excluded', message: 'filterLink refused it' };
  }

  *#unknown(hrefs: readonly string[]): Generator<string> {
    const { urls } = this.parts.store;
    for (const href of hrefs) {
      const url = normalise(href, this.rules.ignoreParam);
      if (url && !urls.find(url) && !urls.savedAt(url)) yield url;
    }
  }

  #add(values: Pick<UrlRow, 'url' | 'state' | 'depth' | 'via'> & UrlChange): UrlRow {
    const row = this.parts.store.urls.add({ host: new URL(values.url).host, ...values });
    this.parts.frontier.noteChanged(row);
    return row;
  }
}
