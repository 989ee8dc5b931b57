/** Gives URLs their scores, and after each visit scores a bounded number of waiting ones again. */
import type { Options } from '../config/options.js';
import type { Frontier } from '../frontier/frontier.js';
import { type Placing, priorityOf } from '../frontier/priority.js';
import type { Link } from '../model.js';
import type { Lead } from '../store/link-targets.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import type { Focus } from './focus.js';
import { type GraphFeatures, importanceOf, type ScoreParts, sumOf } from './importance.js';
import type { LinkFeatures } from './link-features.js';

export type Placed = Pick<UrlRow, 'score' | 'scoreParts' | 'priority'>;

/** How a URL was last come upon. */
export interface LinkOccurrence extends Pick<Placing, 'foundOn'> {
  readonly link?: Link;
  readonly parent?: string;
  readonly isSeed?: boolean;
}

/** How many waiting URLs are scored again after a visit. More follows the evidence sooner, and costs time. */
const RESCORED = { first: 12, siblings: 40, beside: 25, inTurn: 20 };
/** A visit that is nearer than this to its prediction changes little for the URLs like it. */
const SURPRISE = 0.05;
/** A visit that leads to more new URLs than this is news for its siblings too, whatever it was worth. */
const MANY_FOUND = 40;
/** A smaller change in a score is not worth a write. */
const LEAST_CHANGE = 0.003;
/** What a page is worth for leading to another, as a share of what that one is. */
const HUB_SHARE = 0.5;

export const cluesIn = (json: string | null): LinkFeatures | undefined => (json ? JSON.parse(json) : undefined);

function partsText(parts: ScoreParts): string {
  let text = '';
  for (const name in parts) text += `,"${name}":${Math.round(1e4 * (parts[name] as number)) / 1e4}`;
  return `{${text.slice(1)}}`;
}

/** Call within a transaction. */
export class Scorer {
  constructor(
    private readonly store: Pick<Store, 'urls' | 'leads'>,
    private readonly frontier: Pick<Frontier, 'noteScored'>,
    readonly focus: Focus | undefined,
    private readonly rules: Pick<Options, 'strategy' | 'scoreLink'>,
  ) {}

  place(standing: GraphFeatures, clues: LinkFeatures | undefined, sighting: LinkOccurrence): Placed {
    const { url, depth, inlinks } = standing;
    const { link, parent, isSeed } = sighting;
    let parts = this.focus && clues ? this.focus.predictor.partsOf(standing, clues) : importanceOf(standing);
    if (this.rules.scoreLink && !isSeed) {
      const found = { url, depth, inlinks, score: sumOf(parts), text: link?.text ?? '', context: link?.context ?? '' };
      const given = this.rules.scoreLink({ ...found, parent });
      if (!Number.isFinite(given)) throw new TypeError(`scoreLink must give a number, but gave ${given} for ${url}`);
      parts = { scoreLink: given };
    }
    return this.#placed(standing, parts, clues, sighting);
  }

  /**
   * Learns what a visit was worth, from 0 to 1. Gives the function that passes this on to the waiting URLs most like
   * it, to be called with the number of new URLs once the page's own links have been added.
   */
  learn(row: UrlRow, worth: number): (found?: number) => void {
    if (!this.focus) return () => {};
    const { urls, leads } = this.store;
    const clues = cluesIn(row.clues) ?? this.focus.finder.ofUrl(row.url);
    const surprise = this.#teach(row, clues, worth);
    const parent = row.parentId ? urls.get(row.parentId) : undefined;
    const parentClues = cluesIn(parent?.clues ?? null);
    const isHub = parent && parentClues?.paid !== undefined && HUB_SHARE * worth > parentClues.paid + SURPRISE;
    if (isHub) this.#teach(parent, parentClues, HUB_SHARE * worth);
    return (found = 0) => {
      if (clues.paid === undefined) this.focus?.predictor.learnBreadth(clues, found);
      // The hook's scores stand, since it cannot be asked again without the link.
      if (this.rules.scoreLink) return;
      const seen = new Set<number>();
      if (isHub) this.#rescore(leads.beside(parent.url, RESCORED.beside), seen);
      if (surprise > SURPRISE || found > MANY_FOUND) {
        if (clues.hub) this.#rescore(leads.siblings(clues.hub, row.id, RESCORED.siblings), seen);
        this.#rescore(leads.beside(row.url, RESCORED.beside), seen);
      }
      this.#rescore(leads.inTurn(row.visitOrder ?? 0, RESCORED.inTurn), seen);
      // A score that has gone stale must not win the next turn.
      for (let round = 0; round < 8 && this.#rescore(leads.first(row.host, RESCORED.first), seen); ) round++;
    };
  }

  #teach(row: UrlRow, clues: LinkFeatures, worth: number): number {
    this.store.urls.change(row, { clues: JSON.stringify({ ...clues, paid: worth }) });
    return this.focus?.predictor.learn(row.url, clues, worth) ?? 0;
  }

  /** Tells whether any score fell. */
  #rescore(leads: readonly Lead[], seen: Set<number>): boolean {
    let hasFallen = false;
    for (const lead of leads) {
      const clues = seen.has(lead.id) ? undefined : cluesIn(lead.clues);
      if (!clues || !this.focus) continue;
      seen.add(lead.id);
      const parts = this.focus.predictor.partsOf(lead, clues);
      const change = sumOf(parts) - lead.score;
      if (Math.abs(change) < LEAST_CHANGE) continue;
      hasFallen ||= change < 0;
      const placed = this.#placed(lead, parts, clues, {});
      const priority = this.rules.strategy === 'best-first' ? placed.priority : lead.priority;
      this.frontier.noteScored(this.store.urls.change(lead, { ...placed, priority }));
    }
    return hasFallen;
  }

  #placed(
    { depth, inlinks }: GraphFeatures,
    parts: ScoreParts,
    clues: LinkFeatures | undefined,
    { foundOn, isSeed }: LinkOccurrence,
  ): Placed {
    const { strategy } = this.rules;
    const score = sumOf(parts);
    // An address in a sitemap that names the topic is as good a lead as a link.
    const via = isSeed ? 'seed' : inlinks > 0 || (clues?.url && strategy === 'best-first') ? 'linked' : 'listed';
    return { score, scoreParts: partsText(parts), priority: priorityOf(strategy, { depth, score, foundOn }, via) };
  }
}
