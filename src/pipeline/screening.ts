/** At a URL's turn: whether the crawl has learned by now that it needs no visit, or should wait for all others. */
import { LRUCache } from 'lru-cache';
import { ListParameters } from '../dedup/list-parameters.js';
import { TrapDetector } from '../dedup/trap-detector.js';
import { type BareRoute, UrlParameters } from '../dedup/url-parameters.js';
import type { Discovery } from '../discovery/discovery.js';
import { missedThreshold } from '../discovery/thresholds.js';
import { POSTPONED } from '../frontier/priority.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { duplicateOf, samePageAs, type Transition } from './decide.js';
import type { PageRules } from './decide-page.js';

export class Screening {
  readonly #traps: TrapDetector;
  readonly #parameters: UrlParameters;
  readonly #lists: ListParameters;
  /** By an address that no page links to: the URL that was let through in its place. */
  readonly #standIns = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    private readonly store: Pick<Store, 'urls' | 'fingerprints' | 'records' | 'learned'>,
    private readonly discovery: Pick<Discovery, 'addInPlaceOf'>,
    private readonly rules: PageRules,
  ) {
    this.#traps = new TrapDetector(store.learned.patternYields);
    this.#parameters = new UrlParameters(store.learned);
    this.#lists = new ListParameters(store.learned);
  }

  /** Nothing if it is to be visited now. A URL that it is another address of joins the frontier. */
  screen(row: UrlRow): Transition | 'postpone' | undefined {
    if (row.visitOrder !== null || row.via === 'seed' || row.data !== null) return undefined;
    const { rules } = this;
    const skipped = missedThreshold(row, rules) ?? this.#traps.trapReason(row, this.#copiedParent(row));
    if (skipped) return { kind: 'skip', ...skipped };
    const owner = this.store.urls.savedAt(row.url);
    if (owner) return samePageAs(owner);
    const url = rules.keepDuplicates ? undefined : this.#parameters.preferredUrl(row.url, this.#bareRoute);
    const other = url ? this.discovery.addInPlaceOf(row, url) : undefined;
    const isUsable = other && (other.state === 'waiting' || other.state === 'processing' || other.digest !== null);
    if (isUsable && other.state !== 'failed') return duplicateOf(other, 'it is another address of');
    // An order that the user has chosen stands.
    const mayWait =
      rules.strategy === 'best-first' && !rules.compare && !rules.scoreLink && row.priority < POSTPONED / 2;
    return mayWait && (this.#traps.yieldsLittle(row) || this.#isAnotherView(row)) ? 'postpone' : undefined;
  }

  /** But for parameters that sort or filter, it is a URL that the crawl has. The only link to a page never is. */
  #isAnotherView({ id, url }: UrlRow): boolean {
    const plain = this.#lists.withoutIdle(url);
    if (!plain) return false;
    const known = this.store.urls.find(plain);
    if (known && (known.state === 'waiting' || known.visitOrder !== null)) return true;
    if (!this.#standIns.has(plain)) this.#standIns.set(plain, id);
    return this.#standIns.get(plain) !== id;
  }

  #copiedParent({ parentId, pagesWithNothingNew }: UrlRow): { url: string; originalUrl: string } | undefined {
    const parent = parentId && pagesWithNothingNew > 0 ? this.store.urls.get(parentId) : undefined;
    return parent?.duplicateOf
      ? { url: parent.url, originalUrl: this.store.urls.get(parent.duplicateOf).url }
      : undefined;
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
