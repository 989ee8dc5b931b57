/** The third stage: writes a decision. Call within a transaction, and remove the files that it names only after that. */
import type { Discovery } from '../discovery/discovery.js';
import type { Observation, UrlStates } from '../frontier/url-states.js';
import type { Capture } from '../model.js';
import { Rescorer } from '../scoring/rescorer.js';
import type { StagedFiles } from '../store/files.js';
import { RescoringCandidates } from '../store/rescoring-candidates.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { SAME_PAGE, stateAfter, type Transition } from './decide.js';
import { breadthOf, type DecisionContext, scorerFor } from './decide-page.js';
import type { Decision, VisitDecision } from './decision.js';
import { doubtsAbout } from './symptoms.js';

export interface Committed {
  /** As it now stands. */
  readonly row: UrlRow;
  /** No record names these any more. */
  readonly obsoleteFiles: readonly string[];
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

  visit(decision: VisitDecision, capture: Capture, files: StagedFiles): Committed {
    const { store, discovery } = this;
    const { row, page, saved } = decision;
    const obsoleteFiles = page?.replacedIds.flatMap((id) => this.#dropPage(id)) ?? [];
    decision.learned?.save();
    if (page) {
      if (page.isNew && page.analysis.topic) this.context.focus?.sample.add(page.analysis.topic.sampledTerms);
      store.fingerprints.add(row.id, page.keys);
      store.seenParts.add(page.newParts);
      if (page.preferredUrl) this.states.enqueue(page.preferredUrl);
      if (page.links) discovery.addLinks(row, page.links);
      if (page.capture.kind === 'page') discovery.addEnqueued(row, page.capture.enqueued ?? []);
      discovery.addEnqueued(row, page.hooked?.enqueued ?? []);
    }
    if (decision.keepsFiles) files.publish();
    if (saved) store.pages.save(row.id, saved, files.checksums);
    store.attempts.add(row.id, decision.attempt);
    store.shortcuts.note(row.id, capture);
    for (const name of capture.confirmed ?? []) store.deliveries.confirm(name);
    const written = this.#write(decision, breadthOf(page?.links));
    if (written.state === 'done') store.deliveries.add(written, doubtsAbout(capture));
    return { row: written, obsoleteFiles };
  }

  /** For a URL that ends, or starts again, with no visit to record. */
  withoutVisit(decision: Decision): Committed {
    const obsoleteFiles = decision.transition.kind === 'restart' ? this.#dropPage(decision.row.id) : [];
    decision.learned?.save();
    return { row: this.#write(decision), obsoleteFiles };
  }

  /** `found` is the number of new URLs that the visit has led to. */
  #write({ row, transition, seen, moves, refiledIds = [], reward }: Decision, found = 0): UrlRow {
    const { urls } = this.store;
    this.#move(row, transition, seen);
    for (const [id, next] of moves) this.#move(urls.get(id), next);
    for (const page of refiledIds.map((id) => urls.get(id)))
      this.states.refile(page, urls.find(addressOf(page)), SAME_PAGE);
    if (reward) {
      for (const [id, features] of reward.rewarded) this.states.setLinkFeatures(id, JSON.stringify(features));
      this.#rescorer.afterVisit(row, reward, found);
    }
    return urls.get(row.id);
  }

  #move(row: UrlRow, transition: Transition, seen: Observation = {}): UrlRow {
    const { states } = this;
    if (['failed', 'discarded'].includes(stateAfter(transition))) this.store.pages.drop(row.id);
    switch (transition.kind) {
      case 'save':
        return states.complete(row, seen);
      case 'unchanged':
        return states.complete(row, { fetchedAt: seen.fetchedAt });
      case 'needs-browser':
        return states.requeue(row, { fullLoad: 1 });
      case 'second-load':
        return states.requeue(row, { notBefore: transition.notBefore });
      case 'requeue':
        return states.requeue(row, { fullLoad: transition.fullLoad ?? row.fullLoad });
      case 'restart':
        return states.restart(row);
      case 'postpone':
        return states.postpone(row, transition.turn, transition.pattern);
      case 'set-aside':
        return states.setAside(row, transition.pattern, transition.message);
      case 'reopen':
        return states.reopen(row);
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

  /** Gives the page's files, unless a recrawl keeps it until it ends. */
  #dropPage(id: number): string[] {
    const { pages, records } = this.store;
    const { file, mhtml, pdf, snapshot, archive } = records.withoutText(id) ?? {};
    pages.drop(id);
    return records.withoutText(id)?.file
      ? []
      : [file, mhtml, pdf, snapshot, archive].filter((path) => path !== undefined);
  }
}
