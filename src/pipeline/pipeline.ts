/** Takes each visit through the three stages: analyse, decide, commit. */
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../clock.js';
import type { Options } from '../config/options.js';
import type { Admission } from '../discovery/admission.js';
import { Discovery } from '../discovery/discovery.js';
import { LastSafetyCheck } from '../discovery/last-safety-check.js';
import type { UrlStates } from '../frontier/url-states.js';
import type { AnalysisSettings, Capture, LostRequest, SkipReason } from '../model.js';
import { cookiesSetBy } from '../net/cookies.js';
import { focusOn } from '../scoring/focus.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { type AnalysedCapture, type Analysis, analyse, contentOf } from './analyse.js';
import { AnalysisPool } from './analysis-pool.js';
import type { Outcome } from './classify.js';
import { type Committed, Committer } from './commit.js';
import type { Transition } from './decide.js';
import { type AnalysedPage, type DecisionContext, type PageRules, scorerFor } from './decide-page.js';
import { Decider } from './decider.js';
import type { VisitDecision, VisitResult } from './decision.js';
import { Screening } from './screening.js';
import type { TableRules } from './table.js';
import { Table } from './table.js';

export type PipelineRules = PageRules & TableRules & Pick<Options, 'retries'>;

export type HookEnding = Pick<AnalysedPage, 'hooked'> | { readonly failure: Outcome & { kind: 'fail' } };

export interface PipelineParts {
  readonly store: Store;
  readonly states: UrlStates;
  readonly admission: Admission;
  readonly clock: Clock;
  /** Once it has aborted, nothing more is written. */
  readonly signal: AbortSignal;
  /** Is shown each page that is about to be saved. */
  readonly recordHook?: (decision: VisitDecision) => Promise<HookEnding>;
}

/** The page or file in a visit that is to be weighed, if there is one. A page that may not be kept still has links. */
function pageIn({ capture, outcome }: VisitResult): Omit<AnalysedPage, 'analysis'> | undefined {
  if (outcome.kind === 'save') return { capture: outcome.capture, follow: outcome.follow };
  if (outcome.kind !== 'discard' || capture.kind !== 'page') return undefined;
  return { capture, follow: outcome.follow, skipped: { reason: outcome.reason, message: outcome.message } };
}

export class Pipeline {
  readonly discovery: Discovery;
  readonly safety: LastSafetyCheck;
  readonly #context: DecisionContext;
  readonly #decider: Decider;
  readonly #committer: Committer;
  readonly #screening: Screening;
  readonly #table?: Table;
  readonly #pool = new AnalysisPool();

  constructor(
    private readonly parts: PipelineParts,
    private readonly rules: PipelineRules,
  ) {
    const { store, states, admission } = parts;
    const topic = store.meta.get('topicTerms');
    const focus = topic && focusOn(topic, store.learned);
    this.#context = { learned: store.learned, focus, admission, rules };
    const scorer = scorerFor(this.#context, store.learned);
    this.discovery = new Discovery({ store, states, admission, scorer, extractor: focus?.extractor }, rules);
    this.safety = new LastSafetyCheck(store, admission);
    this.#decider = new Decider(store, parts.clock, this.#context, rules);
    this.#committer = new Committer(store, states, this.discovery, this.#context);
    if (Table.isWanted(rules)) this.#table = new Table(store.meta, rules);
    this.#screening = new Screening(store, this.discovery, rules, focus !== undefined);
  }

  analysisSettingsFor(host: string): AnalysisSettings {
    const boilerplate = this.parts.store.learned.hostLines.get(host)?.boilerplate ?? [];
    return { boilerplate, relevanceModel: this.#context.focus?.modelName };
  }

  /** Records a visit of a leased URL. Gives its row as it now stands, or nothing if the run was stopped first. */
  async process(leased: UrlRow, fetched: VisitResult): Promise<UrlRow | undefined> {
    const { store, signal } = this.parts;
    if (signal.aborted) return undefined;
    const given = this.#withTable(leased, fetched);
    const first = given.outcome.kind === 'needs-browser' ? undefined : this.#decider.firstLoads.get(leased.id);
    // A second load that goes wrong does not cost the page.
    const result = first && (given.outcome.kind !== 'save' || given.capture.kind !== 'page') ? first : given;
    this.#noteSession(leased, result.capture);
    const found = pageIn(result);
    const firstLoad = first?.capture.kind === 'page' ? contentOf(first.capture) : undefined;
    let analysis: Analysis | undefined = (result.capture as AnalysedCapture).analysis;
    for (;;) {
      if (found && !this.#isCurrent(leased, analysis)) {
        const analysing = { run: this.#pool.run, earlier: analysis };
        analysis = await analyse(found.capture, this.analysisSettingsFor(leased.host), analysing);
      }
      if (signal.aborted) return undefined;
      const page = found && analysis && { ...found, analysis, firstLoad };
      if (page && leased.via === 'seed') this.#widenScope(addressOf(leased));
      const committed = await this.#decideAndCommit(leased, result, page);
      if (!committed) continue;
      if (first) this.#decider.firstLoads.delete(leased.id);
      store.files.remove(committed.obsoleteFiles);
      return committed.row;
    }
  }

  /** Follows the links of a page whose visit goes on, for as long as it `isLoading`. Nothing else of the page is kept. */
  async followLinks(leased: UrlRow, result: VisitResult, isLoading: () => boolean): Promise<void> {
    const { store, signal } = this.parts;
    const found = signal.aborted ? undefined : pageIn(result);
    // A table's pages are followed once their rows are known.
    if (!found?.follow || this.#table) return;
    this.#noteSession(leased, result.capture);
    const analysis = await analyse(found.capture, this.analysisSettingsFor(leased.host), { run: this.#pool.run });
    if (signal.aborted || !isLoading()) return;
    if (leased.via === 'seed') this.#widenScope(addressOf(leased));
    const row = store.urls.get(leased.id);
    const plan = this.#decider.links(row, { ...found, analysis });
    if (plan) store.db.transaction(() => this.discovery.addLinks(row, plan));
  }

  /** Gives the row of a URL whose turn has come, if it has been ended or postponed and is not to be visited now. */
  screen(row: UrlRow): UrlRow | undefined {
    const unsafe = row.via === 'seed' ? undefined : this.safety.refuse(row, addressOf(row));
    if (unsafe) return this.skip(row, unsafe);
    const verdict = this.#screening.screen(row);
    return verdict && this.#end(row, verdict);
  }

  /** Ends a URL without a visit. */
  skip(row: UrlRow, why: SkipReason, as: 'skip' | 'fail' = 'skip'): UrlRow {
    return this.#end(row, { kind: as, ...why, failures: row.failures });
  }

  /** The URL met an outage: it waits again from the start, and what it gave is dropped. */
  restart(id: number): UrlRow {
    this.#decider.firstLoads.delete(id);
    return this.#end(this.parts.store.urls.get(id), { kind: 'restart' });
  }

  lostBy(capture: Capture): LostRequest | undefined {
    return this.#decider.incomplete.lostBy(capture);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #withTable({ id }: UrlRow, result: VisitResult): VisitResult {
    const { capture: page, outcome } = result;
    if (!this.#table || page.kind !== 'page' || outcome.kind === 'fail') return result;
    const capture = this.#table.apply(this.parts.store.urls.get(id), page);
    return { ...result, capture, outcome: outcome.kind === 'save' ? { ...outcome, capture } : outcome };
  }

  #end(row: UrlRow, transition: Transition): UrlRow {
    const { db, files } = this.parts.store;
    const decision = this.#decider.ending(row, transition);
    const committed = db.transaction(() => this.#committer.withoutVisit(decision));
    files.remove(committed.obsoleteFiles);
    return committed.row;
  }

  #noteSession({ id }: UrlRow, capture: Capture): void {
    if (!('headers' in capture)) return;
    this.parts.admission.session.noteCookies(
      capture.cookies ?? cookiesSetBy(capture.url, capture.headers['set-cookie']),
    );
    if (capture.kind === 'page') this.safety.notePage(id, { ...capture.content, url: capture.url });
  }

  /** A host's boilerplate changes during its first pages, and a page that was analysed before that is analysed again. */
  #isCurrent({ host }: UrlRow, analysis?: Analysis): boolean {
    return isDeepStrictEqual(analysis?.settings, this.analysisSettingsFor(host));
  }

  /** The place at which a seed gives a page belongs to the crawl. One that it only passes through does not. */
  #widenScope(landing: string): void {
    const { admission, store } = this.parts;
    if (admission.scope.has(new URL(landing))) return;
    admission.scope.add(landing);
    store.meta.set({ landings: [...(store.meta.get('landings') ?? []), landing] });
  }

  /** Gives nothing if the analysis has gone out of date, or the run has been stopped. */
  async #decideAndCommit(leased: UrlRow, result: VisitResult, page?: AnalysedPage): Promise<Committed | undefined> {
    const { db, commits, files, attempts } = this.parts.store;
    const { outcome, capture } = result;
    const address = addressOf(leased);
    const evidence = outcome.kind === 'fail' ? capture.attachments : undefined;
    const staged =
      outcome.kind === 'save'
        ? files.stageCapture(address, outcome.capture)
        : files.stageEvidence(address, evidence, evidence ? attempts.of(leased.id).length + 1 : 0);
    const { filterLink, scoreLink } = this.rules;
    const { recordHook } = this.parts;
    const decideAndCommit = (weighed?: AnalysedPage): Promise<Committed | VisitDecision | undefined> => {
      // Nothing awaits between a decision and its commit, so each decision sees all that came before it.
      const work = (): Committed | VisitDecision | undefined => {
        if (weighed && !weighed.hooked && !this.#isCurrent(leased, weighed.analysis)) return undefined;
        const decision = this.#decider.visit(leased, result, weighed, staged.paths);
        if (recordHook && decision.saved && !weighed?.hooked) return decision;
        return db.transaction(() => this.#committer.visit(decision, capture, staged));
      };
      // Pages share a transaction, unless the user's hooks would then run within it.
      return filterLink || scoreLink ? Promise.resolve(work()) : commits.add(work);
    };
    try {
      const first = await decideAndCommit(page);
      if (!first || !page || !recordHook || 'obsoleteFiles' in first) return first as Committed | undefined;
      const ending = await recordHook(first);
      if (this.parts.signal.aborted) return undefined;
      if ('failure' in ending) return await this.#decideAndCommit(leased, { ...result, outcome: ending.failure });
      // Other pages may have been saved while the hook ran, so this one is decided anew.
      return (await decideAndCommit({ ...page, ...ending })) as Committed;
    } finally {
      staged.discard();
    }
  }
}
