/** Gives a URL its score, and the priority that the strategy makes of it. Pure, but for the user's hook. */
import type { Options } from '../config/options.js';
import { turnsListing } from '../extract/pagers.js';
import { priorityOf, type Ranking } from '../frontier/priority.js';
import type { Score } from '../frontier/url-states.js';
import type { Link } from '../model.js';
import { type GraphFeatures, importanceOf, type ScoreParts, sumOf } from './importance.js';
import type { LinkFeatures } from './link-features.js';
import type { Predictor } from './predictor.js';

export type ScoringRules = Pick<Options, 'strategy' | 'scoreLink'> & Partial<Pick<Options, 'item' | 'rules'>>;

/** Where a URL was last found. */
export interface LinkOccurrence extends Pick<Ranking, 'foundOn'> {
  readonly link?: Link;
  readonly parent?: string;
  readonly isSeed?: boolean;
}

function partsJson(parts: ScoreParts): string {
  let text = '';
  for (const name in parts) text += `,"${name}":${Math.round(1e4 * (parts[name] as number)) / 1e4}`;
  return `{${text.slice(1)}}`;
}

export class LinkScorer {
  constructor(
    readonly rules: ScoringRules,
    /** Absent without a topic. */
    readonly predictor?: Predictor,
  ) {}

  score(graph: GraphFeatures, features?: LinkFeatures, occurrence: LinkOccurrence = {}): Score {
    const { url, depth, inlinks } = graph;
    const { link, parent, isSeed } = occurrence;
    let parts = this.predictor && features ? this.predictor.partsOf(graph, features) : importanceOf(graph);
    const wantsRows = this.rules.item || this.rules.rules?.some(({ item }) => item);
    // The rest of a listing goes before its filtered and sorted views, which repeat its rows.
    if (wantsRows && !this.predictor && link && turnsListing(link, parent ?? ''))
      parts = { ...parts, pager: 1 - sumOf(parts) };
    if (this.rules.scoreLink && !isSeed) {
      const found = { url, depth, inlinks, score: sumOf(parts), text: link?.text ?? '', context: link?.context ?? '' };
      const given = this.rules.scoreLink({ ...found, parent });
      if (!Number.isFinite(given)) throw new TypeError(`scoreLink must give a number, but gave ${given} for ${url}`);
      parts = { scoreLink: given };
    }
    return this.fromParts(graph, parts, features, occurrence);
  }

  fromParts(
    { depth, inlinks }: GraphFeatures,
    parts: ScoreParts,
    features?: LinkFeatures,
    { foundOn, isSeed }: LinkOccurrence = {},
  ): Score {
    const { strategy } = this.rules;
    const score = sumOf(parts);
    // An address in a sitemap that names the topic is as promising as a link.
    const via = isSeed ? 'seed' : inlinks > 0 || (features?.url && strategy === 'best-first') ? 'linked' : 'listed';
    return { score, scoreParts: partsJson(parts), priority: priorityOf(strategy, { depth, score, foundOn }, via) };
  }
}
