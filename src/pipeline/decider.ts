/** The second stage: puts together all that follows from a visit. It reads the store, and writes nothing. */
import type { Clock } from '../clock.js';
import type { Options } from '../config/options.js';
import type { LinkPlan } from '../discovery/link-planner.js';
import type { Observation } from '../frontier/url-states.js';
import type { Attempt } from '../store/attempts.js';
import type { FilePaths } from '../store/files.js';
import { draftOf } from '../store/learned.js';
import type { Store } from '../store/store.js';
import { addressOf, NO_DATA, type UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
import { decideFailure, decideRedirect, observationOf, samePageAs, type Transition } from './decide.js';
import {
  mayBeRefiled,
  movesOfCopies,
  movesOfDisproved,
  movesOfPlaces,
  movesOfReplaced,
  movesOfYield,
} from './decide-others.js';
import {
  type AnalysedPage,
  type DecisionContext,
  decideLinks,
  decidePage,
  rewardFor,
  wantsSecondLoad,
} from './decide-page.js';
import type { Decision, Move, VisitDecision, VisitResult } from './decision.js';
import type { PageFacts } from './facts.js';
import { readKnownLinks, readPageFacts } from './facts.js';
import { IncompletePages } from './incomplete.js';
import { savedPageOf, validatorsOf } from './saved-page.js';

/** Long enough for a clock on the page to show another second. */
const BETWEEN_LOADS_MS = 1100;
/** Each is held in memory until its second load. */
const MAX_FIRST_LOADS = 50;

type Verdict = Decision & Pick<VisitDecision, 'page' | 'saved'>;

/** A visit led to a saved page, out of the crawl or to a wall. A dead link or an error says nothing of its neighbours. */
const isMiss = (transition: Transition): boolean =>
  transition.kind === 'duplicate' ||
  ('reason' in transition && ['blocked', 'out-of-scope', 'excluded'].includes(transition.reason));

function attemptOf({ row, transition, seen }: Decision, { capture, outcome, startedAt }: VisitResult): Attempt {
  const { kind } = transition;
  const ending =
    'reason' in transition ? transition : 'reason' in outcome && kind !== 'duplicate' ? outcome : undefined;
  return {
    at: startedAt,
    ms: (seen?.fetchedAt ?? startedAt) - startedAt,
    url: addressOf(row),
    fetchedBy: capture.fetchedBy,
    outcome: kind === 'save' ? 'saved' : (ending?.reason ?? kind),
    status: 'status' in capture ? capture.status : undefined,
    message:
      'message' in outcome
        ? outcome.message
        : kind === 'retry' || kind === 'fail'
          ? transition.message
          : outcome.kind === 'redirect'
            ? `to ${outcome.to}`
            : capture.why,
    screenshot: seen?.screenshot ?? undefined,
    diagnostics: capture.diagnostics,
  };
}

export class Decider {
  /** By URL id: the visits that wait to be compared with a second load. */
  readonly firstLoads = new Map<number, VisitResult>();
  readonly incomplete: IncompletePages;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly context: DecisionContext,
    private readonly rules: Pick<Options, 'retries'>,
  ) {
    this.incomplete = new IncompletePages(rules);
  }

  /** `paths` are where the visit's files will be, if they are kept. */
  visit(leased: UrlRow, result: VisitResult, page: AnalysedPage | undefined, paths: FilePaths): VisitDecision {
    const { capture, outcome } = result;
    const row = this.store.urls.get(leased.id);
    const observed = observationOf(row, capture, this.context.rules.ignoreParam, this.clock.now());
    // It was enqueued with data while it was loading, so its handler has yet to see that.
    const lacksData = row.data !== leased.data && row.data !== NO_DATA;
    let verdict: Verdict;
    if (!page) verdict = this.ending(row, this.#withoutPage(row, result, paths), observed);
    else if (lacksData) verdict = this.ending(row, { kind: 'second-load', notBefore: 0 }, observed);
    else verdict = this.#ofPage(row, result, page, observed, paths);
    const keepsFiles = verdict.transition.kind === 'save' || outcome.kind === 'fail';
    const { screenshot = null, trace = null } = keepsFiles ? paths : {};
    const moves = [...verdict.moves, ...movesOfDisproved(this.store, row, capture)];
    const decision = { ...verdict, seen: { ...verdict.seen, screenshot, trace }, moves, keepsFiles };
    return { ...decision, attempt: attemptOf(decision, result) };
  }

  /** What a page's links would add to the frontier. What the page teaches is left for its visit's end. */
  links(row: UrlRow, page: AnalysedPage): LinkPlan | undefined {
    const { store, context } = this;
    const decided = decidePage(row, page, readPageFacts(store, row, page, context.rules), context);
    return decideLinks(row, decided, readKnownLinks(store, row, decided.linked), context);
  }

  /** What follows from a transition for which no page was weighed. */
  ending(row: UrlRow, transition: Transition, seen?: Observation): Decision {
    const { store, context } = this;
    const learned = draftOf(store.learned);
    const missed =
      seen && row.digest === null && isMiss(transition) ? movesOfYield(store, row, 'nothing', learned) : [];
    const decision = {
      row,
      transition,
      seen,
      learned,
      moves: [...movesOfCopies(store, row, transition, seen), ...missed],
    };
    if (transition.kind === 'duplicate') {
      const original = store.urls.get(transition.originalId);
      const isOwnAddress = store.urls.savedAt(row.url)?.id === original.id && mayBeRefiled(store, original, row);
      return { ...decision, refiledIds: isOwnAddress ? [original.id] : [] };
    }
    if (transition.kind !== 'fail') return decision;
    return { ...decision, reward: rewardFor(row, store.urls.parentOf(row), 0, context, learned) };
  }

  #ofPage(row: UrlRow, result: VisitResult, page: AnalysedPage, observed: Observation, paths: FilePaths): Verdict {
    const { store, context } = this;
    const owner = page.skipped ? undefined : this.#ownerOf(row);
    if (owner) return this.ending(row, samePageAs(owner), observed);
    const facts = readPageFacts(store, row, page, context.rules);
    const instead = this.#ifIncomplete(row, page, facts);
    if (instead) return this.ending(row, instead, observed);
    if (this.firstLoads.size < MAX_FIRST_LOADS && wantsSecondLoad(row, page, facts, store.learned)) {
      this.firstLoads.set(row.id, result);
      return this.ending(row, { kind: 'second-load', notBefore: this.clock.now() + BETWEEN_LOADS_MS }, observed);
    }

    const decided = decidePage(row, page, facts, context);
    const { transition, learned, reward, linked } = decided;
    const links = decideLinks(row, decided, readKnownLinks(store, row, linked), context);
    const address = addressOf(row);
    const isSaved = transition.kind === 'save';
    const seen = {
      ...observed,
      digest: page.analysis.fingerprint.digest,
      relevance: decided.relevance,
      ...(isSaved && { validators: validatorsOf(page.capture, address) }),
    };
    // A URL that waits for the page at which this one has arrived need not be asked for.
    const own = row.redirects && !page.skipped ? store.urls.find(address) : undefined;
    const isNamed = own ? own.state !== 'processing' : facts.canonical === address || linked.has(address);
    const isRefiled = isSaved && isNamed && seen.finalUrl === address && mayBeRefiled(store, row, own);
    const isRefilable = (id: number): boolean => !decided.replacedIds.includes(id) && this.#mayBeRefiled(id);
    const moves: Move[] = [
      ...movesOfCopies(store, row, transition, seen),
      ...movesOfReplaced(store, row, decided.replacedIds),
      ...movesOfPlaces(store, row, isSaved ? this.#placesIn(page.capture) : []),
      ...(decided.yielded ? movesOfYield(store, row, decided.yielded, learned) : []),
      ...(own?.state === 'waiting' && own.id !== row.id ? [[own.id, samePageAs(row)] as const] : []),
    ];
    return {
      ...{ row, transition, seen, learned, reward, moves },
      refiledIds: [...(isRefiled ? [row.id] : []), ...(links?.linkedByFinalUrl.filter(isRefilable) ?? [])],
      page: { ...page, ...decided, links },
      saved: isSaved
        ? savedPageOf(page.capture, page.analysis, paths, {
            links: [...linked.keys()],
            similarTo: transition.similarTo,
            pushed: page.hooked?.items,
          })
        : undefined,
    };
  }

  #ifIncomplete(row: UrlRow, { capture, skipped }: AnalysedPage, { original }: PageFacts): Transition | undefined {
    if (capture.kind !== 'page' || !capture.lost || skipped) return undefined;
    const savedText = this.store.fingerprints.original(row.id)?.mainText;
    return this.incomplete.decide(row, capture, { savedText, isCopy: original !== undefined, now: this.clock.now() });
  }

  #placesIn(capture: AnalysedPage['capture']): string[] {
    const places = capture.kind === 'page' ? (capture.places ?? []) : [];
    return places.flatMap((url) => normalise(url, this.context.rules.ignoreParam) ?? []);
  }

  #mayBeRefiled(id: number): boolean {
    const page = this.store.urls.get(id);
    const own = this.store.urls.find(addressOf(page));
    return own?.state !== 'processing' && mayBeRefiled(this.store, page, own);
  }

  /** Another URL whose page is the one at which this URL has arrived. In a recrawl, it may still wait for its visit. */
  #ownerOf(row: UrlRow): UrlRow | undefined {
    const { urls, fingerprints } = this.store;
    const address = addressOf(row);
    const own = row.redirects ? urls.find(address) : undefined;
    const owner =
      urls.savedAt(address) ?? (own && fingerprints.original(own.id)?.finalUrl === address ? own : undefined);
    return owner?.id === row.id ? undefined : owner;
  }

  #withoutPage(row: UrlRow, { capture, outcome }: VisitResult, { screenshot }: FilePaths): Transition {
    const { store, context } = this;
    switch (outcome.kind) {
      case 'redirect': {
        const to = normalise(outcome.to, context.rules.ignoreParam);
        return decideRedirect(row, to, to ? store.urls.savedAt(to) : undefined, context.admission);
      }
      case 'fail': {
        const { blameless = false, isOfStep } = capture.kind === 'failure' ? capture : {};
        const message = isOfStep && screenshot ? `${outcome.message}; see ${screenshot}` : outcome.message;
        const earlierCrashes = store.attempts.of(row.id).filter((each) => each.outcome === 'crash').length;
        const facts = { isBlameless: blameless, earlierCrashes, now: this.clock.now() };
        return decideFailure(row, { ...outcome, message }, facts, this.rules);
      }
      case 'discard':
        return { kind: 'skip', reason: outcome.reason, message: outcome.message };
      default:
        return { kind: outcome.kind };
    }
  }
}
