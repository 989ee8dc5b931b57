/** Writes what became of a visit: its files first, then one transaction with its state and its new links. */
import type { Options } from '../config/options.js';
import { copyOf } from '../dedup/duplicates.js';
import type { Admission } from '../discovery/admission.js';
import type { FileText } from '../extract/file-text.js';
import { mediaType } from '../extract/parse.js';
import { addressOf, type Frontier, hopsOf } from '../frontier/frontier.js';
import type { Capture, Outcome, SkipReason } from '../model.js';
import type { AttachmentPaths } from '../store/files.js';
import type { Store } from '../store/store.js';
import type { UrlChange, UrlRow } from '../store/urls.js';
import { normalise } from '../urls/normalise.js';
import { classify } from './classify.js';
import { type Arrival, type PageProcessor, textOf } from './page-processor.js';
import { refuseHop } from './redirects.js';

export type LedgerRules = Pick<Options, 'retries' | 'ignoreRobots' | 'ignoreParam'>;

export interface LedgerParts {
  readonly store: Store;
  readonly frontier: Frontier;
  readonly admission: Admission;
  readonly keeper: PageProcessor;
}

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;
/** A page that is open whenever the browser dies may be the cause, so its free tries are counted. */
const BLAMELESS_TRIES = 3;

interface Entry {
  readonly row: UrlRow;
  readonly capture: Capture;
  readonly attachments: AttachmentPaths;
}

export class ResultRecorder {
  constructor(
    private readonly parts: LedgerParts,
    private readonly rules: LedgerRules,
  ) {}

  /** Gives the row as it now stands. */
  async settle(id: number, capture: Capture, startedAt: number): Promise<UrlRow> {
    const { urls, files, attempts, commits } = this.parts.store;
    const outcome = classify(capture, {
      ignoreRobots: this.rules.ignoreRobots,
      linkedUrl: urls.get(id).url,
      now: Date.now(),
    });
    const read = outcome.kind === 'save' ? await textOf(outcome.capture) : { title: '', text: '' };
    return commits.add(() => {
      // From here on nothing awaits, so no other page's links can change the row meanwhile.
      const row = urls.get(id);
      const address = addressOf(row);
      const evidence = outcome.kind === 'fail' ? capture.attachments : undefined;
      const attachments = evidence
        ? files.writeAttachments(address, evidence, `failed-${attempts.of(id).length + 1}`)
        : {};
      const entry = { row, capture, attachments };
      const settled = this.#change(row, this.#apply(entry, outcome, read));
      attempts.add(id, {
        at: startedAt,
        ms: Date.now() - startedAt,
        url: address,
        fetchedBy: capture.fetchedBy,
        outcome:
          settled.state === 'done' && outcome.kind !== 'unchanged'
            ? 'saved'
            : (settled.reason ?? ('reason' in outcome ? outcome.reason : capture.kind)),
        status: 'status' in capture ? capture.status : undefined,
        message: 'message' in outcome ? outcome.message : outcome.kind === 'hop' ? `to ${outcome.to}` : undefined,
        screenshot:
          attachments.screenshot ??
          (settled.state === 'done' && outcome.kind === 'save' ? (settled.screenshot ?? undefined) : undefined),
        diagnostics: capture.diagnostics,
      });
      if (settled.state !== 'waiting') this.parts.keeper.conclude(row, settled);
      for (const each of capture.redo ?? []) this.#redo(urls.get(each));
      return settled;
    });
  }

  /** Ends a URL without a visit. */
  refuse(row: UrlRow, refusal: SkipReason): UrlRow {
    return this.parts.store.db.transaction(() => this.#end(row, this.#ended(row, refusal)));
  }

  /** Ends a URL at its turn, and gives its row, if the crawl has learned that it needs no visit. */
  screen(row: UrlRow): UrlRow | undefined {
    return this.parts.store.db.transaction(() => {
      const change = this.parts.keeper.screen(row);
      return change && this.#end(row, change);
    });
  }

  /** Puts a leased URL back, at no cost to its retries. */
  requeue(id: number): UrlRow {
    return this.#change(this.parts.store.urls.get(id), { state: 'waiting' });
  }

  #apply(entry: Entry, outcome: Outcome, read: FileText): UrlChange {
    const { row, capture } = entry;
    switch (outcome.kind) {
      case 'needs-browser':
        return { state: 'waiting', fullLoad: 1 };
      case 'unchanged':
        return { state: 'done', fetchedAt: Date.now(), failures: 0 };
      case 'hop':
        return { ...this.#seen(entry), ...this.#hop(row, outcome.to) };
      case 'fail':
        return { ...this.#seen(entry), ...this.#fail(entry, outcome) };
      case 'discard':
        if (capture.kind !== 'page') return { ...this.#seen(entry), ...this.#ended(row, outcome) };
        return {
          ...this.#seen(entry),
          ...this.#weigh({
            row,
            capture,
            read,
            follow: outcome.follow,
            refusal: { reason: outcome.reason, message: outcome.message },
          }),
        };
      case 'save':
        return { ...this.#seen(entry), ...this.#save({ row, capture: outcome.capture, read, follow: outcome.follow }) };
    }
  }

  #seen({ row, capture, attachments }: Entry): UrlChange {
    const answer = 'status' in capture ? capture : undefined;
    return {
      fetchedAt: Date.now(),
      fetchedBy: capture.fetchedBy,
      finalUrl: normalise(answer?.url ?? '', this.rules.ignoreParam) ?? addressOf(row),
      status: answer?.status ?? null,
      contentType: mediaType(answer?.headers['content-type'])?.essence ?? null,
      screenshot: attachments.screenshot ?? null,
      trace: attachments.trace ?? null,
    };
  }

  #save(arrival: Arrival): UrlChange {
    const { row } = arrival;
    const { urls } = this.parts.store;
    const address = addressOf(row);
    const owner = urls.savedAt(address);
    if (owner && owner.id !== row.id) return this.#sameAs(row, owner);
    // A URL that waits for the page at which this one has landed need not be asked for.
    const twin = address === row.url ? undefined : urls.find(address);
    if (twin?.state === 'waiting') this.#change(twin, this.#sameAs(twin, row));
    return this.#weigh(arrival);
  }

  #weigh(arrival: Arrival): UrlChange {
    const change = this.parts.keeper.weigh(arrival);
    if (change.state !== 'done') this.parts.store.pages.drop(arrival.row.id);
    return change;
  }

  #hop(row: UrlRow, target: string): UrlChange {
    const to = normalise(target, this.rules.ignoreParam);
    if (!to)
      return this.#ended(row, {
        reason: 'out-of-scope',
        message: 'it redirects to an address that is not http or https',
      });
    const hops = hopsOf(row);
    const isSeed = row.via === 'seed';
    const refusal = refuseHop([row.url, ...hops], to, isSeed, this.parts.admission);
    if (refusal) return this.#ended(row, refusal);
    if (isSeed && !this.parts.admission.scope.has(new URL(to))) {
      this.parts.admission.scope.add(to);
      this.parts.store.meta.set({ landings: [...(this.parts.store.meta.get('landings') ?? []), to] });
    }
    const owner = this.parts.store.urls.savedAt(to);
    if (owner && owner.id !== row.id) return { finalUrl: to, ...this.#sameAs(row, owner) };
    return {
      state: 'waiting',
      hops: JSON.stringify([...hops, to]),
      host: new URL(to).host,
      finalUrl: to,
      notBefore: 0,
    };
  }

  #fail({ row, capture }: Entry, outcome: Outcome & { kind: 'fail' }): UrlChange {
    const crashes = this.parts.store.attempts.of(row.id).filter((each) => each.outcome === 'crash').length;
    const isBlameless = capture.kind === 'failure' && capture.blameless && crashes < BLAMELESS_TRIES;
    const failures = row.failures + (isBlameless ? 0 : 1);
    const backOff = Math.min(FIRST_RETRY_MS * 2 ** row.failures, LONGEST_RETRY_MS);
    const pause = outcome.retryAfterMs ?? ('status' in capture && capture.status === 429 ? backOff : 0);
    if (pause) this.parts.frontier.slowDown(row.host, { notBefore: Date.now() + pause });
    if (!outcome.passing || (!isBlameless && failures > this.rules.retries)) {
      return { failures, ...this.#ended(row, outcome, 'failed') };
    }
    return { state: 'waiting', failures, message: outcome.message, notBefore: isBlameless ? 0 : Date.now() + backOff };
  }

  #redo(row: UrlRow): void {
    if (row.state === 'processing' || row.state === 'waiting' || row.fetchedBy === 'browser') return;
    this.#change(row, { state: 'waiting', reason: null, message: null, duplicateOf: null, fullLoad: 1 });
  }

  #sameAs(row: UrlRow, owner: UrlRow): UrlChange {
    this.parts.store.pages.drop(row.id);
    return { ...copyOf(owner, 'it is the same page as'), relevance: null };
  }

  #ended(row: UrlRow, { reason, message }: SkipReason, state?: 'failed'): UrlChange {
    this.parts.store.pages.drop(row.id);
    const isFailure = reason === 'network' || reason === 'timeout' || reason === 'redirect-loop';
    return { state: state ?? (isFailure ? 'failed' : 'discarded'), reason, message, relevance: null };
  }

  #end(row: UrlRow, change: UrlChange): UrlRow {
    const ended = this.#change(row, change);
    this.parts.keeper.conclude(row, ended);
    return ended;
  }

  #change(row: UrlRow, change: UrlChange): UrlRow {
    const changed = this.parts.store.urls.change(row, change);
    this.parts.frontier.noteChanged(changed);
    return changed;
  }
}
