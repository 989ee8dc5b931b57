/** Reads each answer for what it says of its host: that it wants a slower pace, or is out of reach. */
import type { Clock } from '../clock.js';
import type { Options } from '../config/options.js';
import type { SiteFiles } from '../discovery/site-files.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Symptom } from '../frontier/outage-detector.js';
import { OutageDetector } from '../frontier/outage-detector.js';
import type { Outages } from '../frontier/outages.js';
import type { Capture, LostRequest, Notice } from '../model.js';
import { retryAfterMs } from '../net/retries.js';
import type { Outcome } from '../pipeline/classify.js';
import { classify } from '../pipeline/classify.js';
import { hostPauseMs } from '../pipeline/decide.js';
import { hasShrunk } from '../pipeline/incomplete.js';
import type { Pipeline } from '../pipeline/pipeline.js';
import { noticeIn, symptomOf } from '../pipeline/symptoms.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { addressOf } from '../store/urls.js';
import { originOf } from '../urls/parameters.js';
import type { Probes } from './probes.js';

export interface HealthParts {
  readonly store: Pick<Store, 'urls' | 'fingerprints'>;
  readonly frontier: Frontier;
  readonly outages: Outages;
  readonly pipeline: Pick<Pipeline, 'lostBy'>;
  readonly siteFiles: Pick<SiteFiles, 'readAgain'>;
  readonly probes: Probes;
  readonly clock: Clock;
  restart(ids: readonly number[]): void;
  notice(notice: Notice): void;
}

/** A visit as it began. */
export interface Begun {
  readonly row: UrlRow;
  readonly at: number;
  /** How many of its host's pages were then loading, itself included. */
  readonly inFlight: number;
}

export class HostHealth {
  readonly #detector: OutageDetector;

  constructor(
    private readonly parts: HealthParts,
    private readonly rules: Pick<Options, 'retries' | 'ignoreRobots' | 'overrule'>,
  ) {
    const { store, frontier, outages, siteFiles, clock, restart } = parts;
    this.#detector = new OutageDetector({
      ...{ frontier, outages, restart },
      isPatient: rules.retries > 0,
      now: clock.now,
      savedPage: (origin, ids, { kind, detail }) =>
        store.urls.lastSavedUnder(
          origin,
          ids,
          ({ url, mainText }) => kind === 'text' && noticeIn(mainText, url) === detail,
        ),
      symptomAt: (url, kind, savedText) => this.#symptomAt(url, kind, savedText),
      noteFalseAnswers: (origin) => siteFiles.readAgain(origin),
    });
  }

  /** With `checking`, the visit must not be recorded until that has ended, which may have restarted its URL. */
  assess(begun: Begun, capture: Capture): { outcome: Outcome; checking?: Promise<void> } {
    const { row, at: startedAt } = begun;
    const lost = this.parts.pipeline.lostBy(capture);
    const outcome = this.#classify(row.url, row.host, capture, row.failures, lost);
    this.#adjustPace(begun, capture, lost);
    const wasSaved = outcome.kind === 'fail' && this.parts.store.fingerprints.original(row.id) !== undefined;
    const checking = this.#detector.assess({
      id: row.id,
      url: addressOf(row),
      redirectedFrom: row.redirects ? originOf(row.url) : undefined,
      startedAt,
      symptom: symptomOf(capture, outcome, { isLastTry: row.failures >= this.rules.retries, wasSaved, lost }),
      isServed: !lost && (outcome.kind === 'save' || outcome.kind === 'unchanged'),
    });
    return { outcome, checking };
  }

  #adjustPace({ row, at: sentAt, inFlight }: Begun, capture: Capture, lost?: LostRequest): void {
    const status = lost?.status ?? ('status' in capture ? capture.status : 0);
    const refusal = status === 429 || status === 503 ? status : undefined;
    // A page that is refused again may be at fault itself, and one with no answer gives nothing to go by.
    if ((refusal && row.failures > 0) || (capture.kind === 'failure' && capture.reason !== 'timeout')) return;
    const latencyMs = capture.latencyMs ?? (capture.kind === 'failure' ? this.parts.clock.now() - sentAt : undefined);
    if (!this.parts.frontier.noteAnswer(row.host, { sentAt, inFlight, refusal, latencyMs })) return;
    const sign = refusal ? `answers HTTP ${refusal}` : 'has become slow';
    this.parts.notice({ url: originOf(addressOf(row)), message: `the site ${sign}, so the crawl eases off for now` });
  }

  /** Also pauses the host for as long as a failure asks. */
  #classify(linkedUrl: string, host: string, capture: Capture, earlierFailures = 0, lost?: LostRequest): Outcome {
    const now = this.parts.clock.now();
    const outcome = classify(capture, { ...this.rules, linkedUrl, now });
    const askedMs = retryAfterMs(lost?.retryAfter, now);
    const pauseMs = askedMs ?? (outcome.kind === 'fail' ? hostPauseMs(outcome, capture, earlierFailures) : 0);
    if (pauseMs) this.parts.frontier.slowDown(host, { notBefore: now + pauseMs });
    return outcome;
  }

  async #symptomAt(url: string, kind: Symptom['kind'], savedText?: string): Promise<Symptom | undefined> {
    // A status needs no browser.
    const capture = await this.parts.probes.fetch(url, { isOutageProbe: true, fullLoad: kind !== 'missing' });
    // A page that is as whole as before has lost nothing that matters.
    const lost = capture.kind === 'page' && hasShrunk(capture, savedText) ? capture.lost : undefined;
    return symptomOf(capture, this.#classify(url, new URL(url).host, capture, 0, lost), { lost });
  }
}
