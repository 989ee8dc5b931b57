/** Decides what seeds, sitemap entries and links add to the frontier: admitted and scored. Pure, but for the user's hooks. */
import type { Options } from '../config/options.js';
import type { LinkEvidence, NewUrl } from '../frontier/url-states.js';
import type { Link, SkipReason } from '../model.js';
import { type GraphFeatures, rankShare } from '../scoring/importance.js';
import {
  type LinkFeatureExtractor,
  type LinkFeatures,
  linkFeaturesJson,
  parseLinkFeatures,
  type Referrer,
} from '../scoring/link-features.js';
import type { LinkOccurrence, LinkScorer } from '../scoring/link-scorer.js';
import type { LinkTarget } from '../store/link-targets.js';
import type { UrlRow } from '../store/urls.js';
import type { Admission } from './admission.js';
import type { LinkedUrls } from './linked-urls.js';
import { missedThreshold, type Thresholds } from './thresholds.js';

export type PlanningRules = Thresholds & Pick<Options, 'strategy' | 'compare' | 'scoreLink' | 'filterLink'>;

export interface PlanningParts {
  readonly admission: Admission;
  readonly scorer: LinkScorer;
  /** Absent without a topic. */
  readonly extractor?: LinkFeatureExtractor;
}

/** What a page hands down to its links. See the columns of the same names. */
export interface InheritedState extends Pick<UrlRow, 'tunnel' | 'pagesWithNothingNew'> {
  /** The page is kept and has something new, so no link in its content is set aside. */
  readonly vouches: boolean;
  /** The page is kept, and the documents of its frames with it. */
  readonly isKept: boolean;
  /** Absent without a topic. */
  readonly referrer?: Referrer;
}

/** What the store holds on a page's links. */
export interface KnownLinks {
  /** In the order of the page's `LinkedUrls`. */
  readonly targets: readonly (LinkTarget | undefined)[];
  /** The ids that the page was known to link to. */
  readonly linkedIds: readonly number[];
}

export interface LinkUpdate {
  readonly id: number;
  readonly evidence: LinkEvidence;
  /** Given if it is decided anew whether the URL waits. */
  readonly admission?: { readonly skipped?: SkipReason };
}

export interface LinkPlan {
  readonly added: { readonly url: NewUrl; readonly text: string; readonly features?: LinkFeatures }[];
  /** New links to known URLs. */
  readonly edges: { readonly id: number; readonly text: string }[];
  readonly updates: LinkUpdate[];
  /** The URLs of `edges` that have no update, and only gain an in-link and `rank`. */
  readonly counted: number[];
  readonly rank: number;
  /** The URLs that this page gives a shorter path, and one with fewer off-topic pages. */
  readonly nearer: number[];
  readonly lessTunnelled: number[];
  readonly tunnel: number;
  /** The pages that were reached by a redirect, and that this page links to by their own address. */
  readonly linkedByFinalUrl: number[];
}

interface Found {
  readonly url: string;
  readonly parent: UrlRow;
  readonly links: readonly [Link, ...Link[]];
  readonly inherited: InheritedState;
  readonly occurrence: LinkOccurrence;
}

/** Each further in-link moves a score less, so a URL that every menu links to is scored again ever more seldom. */
const movesScore = (inlinks: number): boolean => inlinks <= 8 || (inlinks & (inlinks - 1)) === 0;

const isVouchedFor = ({ inherited, links }: Found): boolean =>
  inherited.vouches && links.some((link) => link.inContent);

const asFrame = ({ inherited, links, parent }: Found): SkipReason | undefined =>
  inherited.isKept && links.every((link) => link.isEmbedded)
    ? { reason: 'duplicate', message: `it is a frame, and is saved as a part of ${parent.url}` }
    : undefined;

export class LinkPlanner {
  constructor(
    private readonly parts: PlanningParts,
    private readonly rules: PlanningRules,
  ) {}

  seed(url: string): NewUrl {
    const graph = { url, depth: 0, inlinks: 0, rank: 1 };
    const score = this.parts.scorer.score(graph, undefined, { isSeed: true });
    return { via: 'seed', ...graph, ...score, skipped: this.parts.admission.refuseSeed(url) };
  }

  /** A sitemap lists a whole site, so only what the crawl admits is recorded. */
  listed(url: string): NewUrl | undefined {
    const { scorer, admission, extractor } = this.parts;
    if (admission.refuse(url)) return undefined;
    const graph = { url, depth: 1, inlinks: 0, rank: 0 };
    const features = extractor?.ofUrl(url);
    const score = scorer.score(graph, features);
    if (this.#filtered(graph, score.score)) return undefined;
    const skipped = missedThreshold({ ...graph, ...score, tunnel: 0 }, this.rules);
    return { via: 'sitemap', ...graph, ...score, linkFeatures: linkFeaturesJson(features), skipped };
  }

  /** A URL that `row` is another address of takes over its place in the crawl. */
  inPlaceOf(row: UrlRow, url: string): NewUrl {
    const { depth, via, parentId, inlinks, rank, score, scoreParts, tunnel, pagesWithNothingNew, priority } = row;
    const place = { url, depth, parentId, inlinks, rank, score, scoreParts, tunnel, pagesWithNothingNew, priority };
    const features = parseLinkFeatures(row.linkFeatures);
    return {
      ...place,
      maySetAside: row.maySetAside,
      via: via === 'seed' ? 'link' : via,
      linkFeatures: linkFeaturesJson(features && { ...features, reward: undefined }),
      skipped: this.parts.admission.refuse(url) ?? this.#filtered(place, score),
    };
  }

  links(parent: UrlRow, linked: LinkedUrls, known: KnownLinks, inherited: InheritedState): LinkPlan {
    const rank = rankShare(parent.rank, linked.size);
    const { tunnel } = inherited;
    const plan: LinkPlan = {
      added: [],
      edges: [],
      updates: [],
      counted: [],
      rank,
      nearer: [],
      lessTunnelled: [],
      tunnel,
      linkedByFinalUrl: [],
    };
    const linkedIds = new Set(known.linkedIds);
    let index = 0;
    for (const [url, links] of linked) {
      const target = known.targets[index];
      const foundOn = { visitOrder: parent.visitOrder ?? 0, position: index++ / linked.size };
      const found = { url, parent, links, inherited, occurrence: { foundOn, link: links[0], parent: parent.url } };
      if (!target) plan.added.push(this.#newLink(found, rank));
      if (!target || target.id === parent.id) continue;
      const isNewLink = !linkedIds.has(target.id);
      linkedIds.add(target.id);
      const update = this.#update(target, found, isNewLink ? rank : undefined);
      if (isNewLink) plan.edges.push({ id: target.id, text: links[0].text });
      if (update) plan.updates.push(update);
      else if (isNewLink) plan.counted.push(target.id);
      if (target.depth > parent.depth + 1) plan.nearer.push(target.id);
      if (target.isRedirected) plan.linkedByFinalUrl.push(target.id);
      if (target.tunnel > tunnel) plan.lessTunnelled.push(target.id);
    }
    return plan;
  }

  #newLink(found: Found, rank: number): LinkPlan['added'][number] {
    const { url, parent, links, inherited, occurrence } = found;
    const { scorer, admission, extractor } = this.parts;
    const [link] = links;
    const { tunnel, pagesWithNothingNew, referrer } = inherited;
    const graph = { url, depth: parent.depth + 1, inlinks: 1, rank };
    const refused = admission.refuse(url, link);
    const features = referrer && !refused ? extractor?.withLinks(extractor.ofUrl(url), links, referrer) : undefined;
    const score = scorer.score(graph, features, occurrence);
    const excluded = refused ?? this.#filtered(graph, score.score, occurrence);
    const values = { via: link.via, parentId: parent.id, ...graph, ...score, tunnel };
    return {
      url: {
        ...values,
        linkFeatures: linkFeaturesJson(features),
        pagesWithNothingNew: excluded ? 0 : pagesWithNothingNew,
        maySetAside: isVouchedFor(found) ? 0 : 1,
        skipped: excluded ?? asFrame(found) ?? missedThreshold(values, this.rules),
      },
      text: link.text,
      features,
    };
  }

  /** `addedRank` is absent if the link was known. Gives nothing if counting the link is all that there is to do. */
  #update(target: LinkTarget, found: Found, addedRank?: number): LinkUpdate | undefined {
    const { url, parent, links, inherited, occurrence } = found;
    const { strategy, compare, scoreLink } = this.rules;
    const isNewLink = addedRank !== undefined;
    if (!target.isOpen && !(isNewLink && target.inlinks === 0)) return undefined;
    // Only a button or a frame had led there. An ordinary link shows that it is a page.
    const wasNoPage = target.isOpen && (target.reason === 'unsafe' || target.reason === 'duplicate');
    if (wasNoPage && (asFrame(found) ?? this.parts.admission.refuse(url, links[0]))) return undefined;
    const before = parseLinkFeatures(target.linkFeatures);
    const features =
      before && inherited.referrer ? this.parts.extractor?.withLinks(before, links, inherited.referrer) : before;
    const countsEveryLink = strategy === 'dfs' || Boolean(compare || scoreLink);
    const changesScore = features !== before || (isNewLink && (countsEveryLink || movesScore(target.inlinks + 1)));
    const maySetAside = isVouchedFor(found) ? 0 : target.maySetAside;
    const isBetterPlaced =
      maySetAside < target.maySetAside || inherited.pagesWithNothingNew < target.pagesWithNothingNew;
    if (!changesScore && !wasNoPage && !isBetterPlaced) return undefined;

    const { id, depth, tunnel, reason } = target;
    const counts = { inlinks: target.inlinks + Number(isNewLink), rank: target.rank + (addedRank ?? 0) };
    const evidence = { ...counts, ...(target.lacksParent && { parentId: parent.id }) };
    if (!target.isOpen) return { id, evidence };
    const score = this.parts.scorer.score({ url, depth, ...counts }, features, occurrence);
    const pagesWithNothingNew = Math.min(target.pagesWithNothingNew, inherited.pagesWithNothingNew);
    const mayBeLetIn =
      reason === 'low-yield' ? isBetterPlaced : reason !== null && !(reason === 'trap' && pagesWithNothingNew > 0);
    const filtered = wasNoPage ? this.#filtered({ url, depth, ...counts }, score.score, occurrence) : undefined;
    return {
      id,
      evidence: { ...evidence, ...score, pagesWithNothingNew, maySetAside, linkFeatures: linkFeaturesJson(features) },
      admission: mayBeLetIn
        ? { skipped: filtered ?? missedThreshold({ depth, tunnel, ...score }, this.rules) }
        : undefined,
    };
  }

  #filtered({ url, depth, inlinks }: GraphFeatures, score: number, found: LinkOccurrence = {}): SkipReason | undefined {
    const { text = '', context = '' } = found.link ?? {};
    const { filterLink } = this.rules;
    return !filterLink || filterLink({ url, depth, inlinks, score, text, context, parent: found.parent })
      ? undefined
      : { reason: 'excluded', message: 'filterLink refused it' };
  }
}
