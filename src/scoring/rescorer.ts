/** After each visit, scores a bounded number of waiting URLs again. Call within a transaction. */
import type { UrlStates } from '../frontier/url-states.js';
import type { RescoringCandidates, ScoredRow } from '../store/rescoring-candidates.js';
import type { UrlRow } from '../store/urls.js';
import { sumOf } from './importance.js';
import { parseLinkFeatures } from './link-features.js';
import type { LinkScorer } from './link-scorer.js';
import type { Reward } from './rewards.js';

/** How many waiting URLs are scored again after a visit. More follows the evidence sooner, and costs time. */
const RESCORED = { first: 12, siblings: 40, beside: 25, inTurn: 20 };
const MOST_ROUNDS_AT_THE_HEAD = 8;
/** A visit that leads to more new URLs than this is news for its siblings too, whatever it was worth. */
const MANY_FOUND = 40;
/** A smaller change in a score is not worth a write. */
const LEAST_CHANGE = 0.003;

export class Rescorer {
  constructor(
    private readonly candidates: RescoringCandidates,
    private readonly states: Pick<UrlStates, 'rescore'>,
    private readonly scorer: LinkScorer,
  ) {}

  /** `found` is the number of new URLs that the visit has led to. */
  afterVisit(row: UrlRow, { features, isSurprise, hubUrl }: Reward, found: number): void {
    // The hook's scores stand, since it cannot be asked again without the link.
    if (this.scorer.rules.scoreLink) return;
    const { candidates } = this;
    const seen = new Set<number>();
    if (hubUrl) this.#rescore(candidates.beside(hubUrl, RESCORED.beside), seen);
    if (isSurprise || found > MANY_FOUND) {
      if (features.hub) this.#rescore(candidates.siblings(features.hub, row.id, RESCORED.siblings), seen);
      this.#rescore(candidates.beside(row.url, RESCORED.beside), seen);
    }
    this.#rescore(candidates.inTurn(row.visitOrder ?? 0, RESCORED.inTurn), seen);
    // A score that has gone stale must not win the next turn.
    for (let round = 0; round < MOST_ROUNDS_AT_THE_HEAD; round++) {
      if (!this.#rescore(candidates.first(row.host, RESCORED.first), seen)) return;
    }
  }

  /** Tells whether any score fell. */
  #rescore(rows: readonly ScoredRow[], seen: Set<number>): boolean {
    const { predictor, rules } = this.scorer;
    let hasFallen = false;
    for (const row of rows) {
      const features = seen.has(row.id) ? undefined : parseLinkFeatures(row.linkFeatures);
      if (!features || !predictor) continue;
      seen.add(row.id);
      const parts = predictor.partsOf(row, features);
      const change = sumOf(parts) - row.score;
      if (Math.abs(change) < LEAST_CHANGE) continue;
      hasFallen ||= change < 0;
      const score = this.scorer.fromParts(row, parts, features);
      this.states.rescore(row, rules.strategy === 'best-first' ? score : { ...score, priority: row.priority });
    }
    return hasFallen;
  }
}
