/** At a URL's turn: whether the crawl has learned by now that it needs no visit, or should wait for others. */

import { matchesAny } from '../config/rules.js';
import { PatternYields, patternOfRow } from '../dedup/pattern-yields.js';
import { type BareRoute, UrlParameters } from '../dedup/url-parameters.js';
import type { Discovery } from '../discovery/discovery.js';
import { missedThreshold } from '../discovery/thresholds.js';
import { postponedPriority } from '../frontier/priority.js';
import type { SkipReason } from '../model.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { loopBelow } from '../urls/traps.js';
import { duplicateOf, samePageAs, type Transition } from './decide.js';
import type { PageRules } from './decide-page.js';

/** One copy below its original may be an alias. */
const COPIES_IN_A_LOOP = 2;

export class Screening {
  readonly #yields: PatternYields;
  readonly #parameters: UrlParameters;

  constructor(
    private readonly store: Pick<Store, 'urls' | 'fingerprints' | 'records' | 'learned'>,
    private readonly discovery: Pick<Discovery, 'addInPlaceOf'>,
    private readonly rules: PageRules,
    private readonly hasTopic: boolean,
  ) {
    this.#yields = new PatternYields(store.learned.patternYields);
    this.#parameters = new UrlParameters(store.learned);
  }

  /** Nothing if it is to be visited now. A URL that it is another address of joins the frontier. */
  screen(row: UrlRow): Transition | undefined {
    if (row.visitOrder !== null || row.via === 'seed' || row.data !== null) return undefined;
    const { rules } = this;
    const parent = this.store.urls.parentOf(row);
    const isOverruled = matchesAny(rules.overrule, row.url);
    const skipped = missedThreshold(row, rules) ?? (isOverruled ? undefined : this.#loop(row, parent));
    if (skipped) return { kind: 'skip', ...skipped };
    const owner = this.store.urls.savedAt(row.url);
    if (owner) return samePageAs(owner);
    const url = rules.keepDuplicates ? undefined : this.#parameters.preferredUrl(row.url, this.#bareRoute);
    const other = url ? this.discovery.addInPlaceOf(row, url) : undefined;
    const isUsable = other && (other.state === 'waiting' || other.state === 'processing' || other.digest !== null);
    if (isUsable && other.state !== 'failed') return duplicateOf(other, 'it is another address of');
    return isOverruled ? undefined : this.#byPattern(row, parent);
  }

  #byPattern(row: UrlRow, parent?: UrlRow): Transition | undefined {
    const { strategy, compare, scoreLink, exhaustive } = this.rules;
    const own = patternOfRow(row, parent);
    const standing = own && this.#yields.standingOf(row.url, own, !row.maySetAside, exhaustive);
    if (!standing) return undefined;
    const { turn, pattern, misses } = standing;
    if (turn === 'never')
      return { kind: 'set-aside', pattern, message: `the last ${misses} pages like ${pattern} had nothing new` };
    // An order that the user has chosen stands, and a topic has its own way of weighing lists.
    const mayWait = strategy === 'best-first' && !compare && !scoreLink && !(this.hasTopic && turn === 'after-content');
    return mayWait && row.priority < postponedPriority(turn, 1) ? { kind: 'postpone', turn, pattern } : undefined;
  }

  #loop({ url, pagesWithNothingNew }: UrlRow, parent?: UrlRow): SkipReason | undefined {
    if (pagesWithNothingNew < COPIES_IN_A_LOOP || !parent?.duplicateOf) return undefined;
    return loopBelow(url, { url: parent.url, originalUrl: this.store.urls.get(parent.duplicateOf).url });
  }

  readonly #bareRoute = (url: string): BareRoute | undefined => {
    const row = this.store.urls.find(url);
    if (!row) return undefined;
    const id = row.duplicateOf ?? row.id;
    return {
      state: row.state,
      mainText: () => this.store.fingerprints.original(id)?.mainText,
      html: () => this.store.records.byId(id)?.html,
    };
  };
}
