/** The third stage: writes a decision. Call within a transaction, and remove the files that it names only after that. */
import type { Discovery } from '../discovery/discovery.js';
import type { LinkPlan } from '../discovery/link-planner.js';
import type { Observation, UrlStates } from '../frontier/url-states.js';
import type { Capture } from '../model.js';
import { Rescorer } from '../scoring/rescorer.js';
import type { Reward } from '../scoring/rewards.js';
import type { StagedFiles } from '../store/files.js';
import { RescoringCandidates } from '../store/rescoring-candidates.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { routeVariantOf } from '../urls/parameters.js';
import { patternOf, stemOf } from '../urls/traps.js';
import type { Outcome } from './classify.js';
import { duplicateOf, samePageAs, type Transition } from './decide.js';
import {
  type AnalysedPage,
  breadthOf,
  type DecisionContext,
  type PageDecision,
  rewardFor,
  scorerFor,
} from './decide-page.js';
import { savedPageOf, validatorsOf } from './saved-page.js';

/** A visit that has ended. */
export interface VisitResult {
  readonly capture: Capture;
  readonly outcome: Outcome;
  readonly startedAt: number;
}

export interface Decision {
  readonly row: UrlRow;
  readonly transition: Transition;
  readonly seen: Observation;
  /** Given if a page or a file was weighed. */
  readonly page?: AnalysedPage & PageDecision & { readonly links?: LinkPlan };
}

export interface Committed {
  /** As it now stands. */
  readonly row: UrlRow;
  /** No record names these any more. */
  readonly obsoleteFiles: readonly string[];
}

/** A step's failure names its screenshot, whose path is known only now. */
function withEvidence(transition: Transition, capture: Capture, screenshot: string | null): Transition {
  const isNamed = transition.kind === 'fail' && capture.kind === 'failure' && capture.isOfStep && screenshot;
  return isNamed ? { ...transition, message: `${transition.message}; see ${screenshot}` } : transition;
}

export class Committer {
  readonly #rescorer: Rescorer;

  constructor(
    private readonly store: Store,
    private readonly states: UrlStates,
    private readonly discovery: Discovery,
    private readonly context: DecisionContext,
  ) {
    this.#rescorer = new Rescorer(new RescoringCandidates(store.db), states, scorerFor(context, store.learned));
  }

  visit(result: VisitResult, { row, transition, seen, page }: Decision, files: StagedFiles): Committed {
    const obsoleteFiles = page?.replacesId ? this.#replace(page.replacesId, row) : [];
    if (page) this.#learn(row, page);
    const isKept = transition.kind === 'save' || result.outcome.kind === 'fail';
    if (isKept) files.publish();
    const { screenshot = null, trace = null } = isKept ? files.paths : {};
    let validators: string | null = null;
    if (page && transition.kind === 'save') {
      const decided = { links: [...page.linked.keys()], similarTo: transition.similarTo };
      this.store.pages.save(row.id, savedPageOf(page.capture, page.analysis, files.paths, decided));
      validators = validatorsOf(page.capture, addressOf(row));
    }
    const after = this.transition(
      row,
      withEvidence(transition, result.capture, screenshot),
      { ...seen, screenshot, trace },
      validators,
    );
    this.#recordAttempt(row, result, transition, after, seen.fetchedAt ?? result.startedAt, screenshot);
    return { row: this.#noteShortcuts(after, result.capture), obsoleteFiles };
  }

  /** Gives the row as it now stands. */
  transition(row: UrlRow, transition: Transition, seen: Observation = {}, validators: string | null = null): UrlRow {
    const after = this.#move(row, transition, seen, validators);
    if (after.state === 'waiting') return after;
    if (after.state !== 'done') this.store.pages.drop(row.id);
    if (after.state === 'failed') {
      const parent = after.parentId ? this.store.urls.get(after.parentId) : undefined;
      this.#reward(after, rewardFor(after, parent, 0, this.context, this.store.learned));
    }
    const isLost = row.digest !== null && (after.state !== 'done' || after.digest !== row.digest);
    // Copies that never had a visit were waiting to see this page. One that redirects here has no content of its own.
    this.#requeueCopies(row.id, (copy) =>
      copy.visitOrder === null
        ? routeVariantOf(copy.url)?.bare === after.url || after.state === 'failed'
        : isLost && copy.finalUrl !== after.finalUrl,
    );
    return after;
  }

  /** The URL met an outage, so what it gave was not its page. */
  restart(row: UrlRow): Committed {
    const obsoleteFiles = this.#dropPage(row.id);
    this.#requeueCopies(row.id, () => true);
    return { row: this.states.restart(row), obsoleteFiles };
  }

  #move(row: UrlRow, transition: Transition, seen: Observation, validators: string | null): UrlRow {
    const { states } = this;
    switch (transition.kind) {
      case 'save':
        return states.complete(row, validators, seen);
      case 'unchanged':
        return states.complete(row, row.validators, { fetchedAt: seen.fetchedAt });
      case 'needs-browser':
        return states.requeue(row, { fullLoad: 1 });
      case 'second-load':
        return states.requeue(row, { notBefore: transition.notBefore });
      case 'redirect':
        return states.redirect(row, transition.to, seen);
      case 'retry': {
        const { failures, message, notBefore } = transition;
        return states.retry(row, { failures, message, notBefore }, seen);
      }
      case 'fail':
        return states.fail(row, transition, transition.failures, seen);
      case 'skip':
        return states.skip(row, transition, seen);
      case 'duplicate':
        return states.markDuplicate(row, transition.originalId, transition.message, seen);
    }
  }

  #learn(row: UrlRow, page: NonNullable<Decision['page']>): void {
    const { store, states } = this;
    // A URL that waits for the page at which this one has arrived need not be asked for.
    const twin = row.redirects && !page.skipped ? store.urls.find(addressOf(row)) : undefined;
    if (twin?.state === 'waiting') {
      store.pages.drop(twin.id);
      this.#move(twin, samePageAs(row), {}, null);
    }
    page.learned.save();
    if (page.isNew && page.analysis.topic) this.context.focus?.sample.add(page.analysis.topic.sampledTerms);
    store.fingerprints.add(row.id, page.keys);
    for (const pattern of page.reopened.map(patternOf)) {
      for (const each of store.urls.trappedUnder(stemOf(pattern)))
        if (patternOf(each.url) === pattern) states.requeue(each);
    }
    if (page.bareRoute) states.enqueue(page.bareRoute);
    if (page.links) this.discovery.addLinks(row, page.links);
    if (page.capture.kind === 'page') this.discovery.addEnqueued(row, page.capture.enqueued ?? []);
    this.#reward(row, page.reward, breadthOf(page.links));
  }

  #reward(row: UrlRow, reward: Reward | undefined, found = 0): void {
    if (!reward) return;
    for (const [id, features] of reward.rewarded) this.states.setLinkFeatures(id, JSON.stringify(features));
    this.#rescorer.afterVisit(row, reward, found);
  }

  /** Makes `row` the URL under which the content of a saved page is kept. */
  #replace(id: number, row: UrlRow): string[] {
    const { urls, fingerprints } = this.store;
    const obsoleteFiles = this.#dropPage(id);
    for (const copy of [urls.get(id), ...fingerprints.duplicatesOf(id)])
      this.#move(copy, duplicateOf(row, 'it has the same content as'), {}, null);
    return obsoleteFiles;
  }

  /** Gives the page's files, unless a recrawl keeps it until it ends. */
  #dropPage(id: number): string[] {
    const { pages, records } = this.store;
    const { file, mhtml, pdf, snapshot, archive } = records.withoutText(id) ?? {};
    pages.drop(id);
    return records.withoutText(id)?.file
      ? []
      : [file, mhtml, pdf, snapshot, archive].filter((path) => path !== undefined);
  }

  /** The page that these URLs were taken for has changed or gone, so each is judged anew. */
  #requeueCopies(id: number, isAffected: (copy: UrlRow) => boolean): void {
    for (const copy of this.store.fingerprints.duplicatesOf(id).filter(isAffected)) this.states.requeue(copy);
  }

  /** Gives the row as it now stands: a page may arrive after its shortcut has proved wrong. */
  #noteShortcuts(row: UrlRow, { kind, shortcut, disproved = [], learned }: Capture): UrlRow {
    const { shortcuts, urls } = this.store;
    if (learned) shortcuts.keep(learned);
    const isSound = kind !== 'page' || shortcuts.noteServed(row.id, shortcut);
    for (const id of disproved.flatMap((name) => shortcuts.disprove(name))) {
      const served = urls.get(id);
      if (served.state !== 'processing') this.states.requeue(served, { fullLoad: 1 });
    }
    return isSound ? row : this.states.requeue(row, { fullLoad: 1 });
  }

  #recordAttempt(
    row: UrlRow,
    { capture, outcome, startedAt }: VisitResult,
    { kind }: Transition,
    after: UrlRow,
    endedAt: number,
    screenshot: string | null,
  ): void {
    const unended = 'reason' in outcome ? outcome.reason : kind;
    this.store.attempts.add(row.id, {
      at: startedAt,
      ms: endedAt - startedAt,
      url: addressOf(row),
      fetchedBy: capture.fetchedBy,
      outcome: kind === 'save' ? 'saved' : (after.reason ?? unended),
      status: 'status' in capture ? capture.status : undefined,
      message: 'message' in outcome ? outcome.message : outcome.kind === 'redirect' ? `to ${outcome.to}` : capture.why,
      screenshot: screenshot ?? undefined,
      diagnostics: capture.diagnostics,
    });
  }
}
