/** Weighs what a visit brought: whether it is new and on the topic, what to keep of it, and what its links inherit. */
import type { Options } from '../config/options.js';
import { gistOf } from '../dedup/content-hash.js';
import { copyOf, type Duplicates } from '../dedup/duplicates.js';
import type { TrapDetector } from '../dedup/trap-detector.js';
import type { Variants } from '../dedup/url-parameters.js';
import type { Discovery } from '../discovery/discovery.js';
import { shortfallOf, stateFor, type Thresholds } from '../discovery/thresholds.js';
import { type FileText, fileText } from '../extract/file-text.js';
import { addressOf } from '../frontier/frontier.js';
import type { FileCapture, PageCapture, SkipReason } from '../model.js';
import type { Focus } from '../scoring/focus.js';
import { worthOf } from '../scoring/predictor.js';
import type { Scorer } from '../scoring/scorer.js';
import type { AttachmentPaths } from '../store/files.js';
import type { Store } from '../store/store.js';
import type { UrlChange, UrlRow } from '../store/urls.js';
import { repeatedLines, sampleLines } from '../text/boilerplate.js';
import { languageOf } from '../text/language.js';
import { countTerms, type Passage, passagesOf, type TermCounts, type Writing } from '../text/passages.js';
import { summarise } from '../text/summary.js';
import { routeVariantOf } from '../urls/parameters.js';

export interface KeeperParts {
  readonly store: Store;
  readonly focus?: Focus;
  readonly scorer: Scorer;
  readonly discovery: Discovery;
  readonly duplicates: Duplicates;
  readonly variants: Variants;
  readonly endless: TrapDetector;
}

export type KeeperRules = Thresholds & Pick<Options, 'minRelevance' | 'sitemap'>;

export interface Arrival {
  readonly row: UrlRow;
  readonly capture: PageCapture | FileCapture;
  readonly read: FileText;
  readonly follow: boolean;
  /** Why it may not be kept, whatever it holds. */
  readonly refusal?: SkipReason;
}

interface Reading {
  readonly writing: Writing;
  readonly passages: readonly Passage[];
  readonly counts: TermCounts;
}

export const textOf = async (capture: PageCapture | FileCapture): Promise<FileText> =>
  capture.kind === 'page' ? { ...capture.content, cutShort: capture.cutShort } : fileText(capture);

export const writingOf = (capture: PageCapture | FileCapture, { title, text }: FileText): Writing =>
  capture.kind === 'page' ? capture.content : { title, mainText: text };

/** Call within a transaction. */
export class PageProcessor {
  constructor(
    private readonly parts: KeeperParts,
    private readonly rules: KeeperRules,
  ) {}

  /** How an unvisited URL ends, if by its turn the crawl has learned that it needs no visit. */
  screen(row: UrlRow): UrlChange | undefined {
    if (row.visitOrder !== null || row.via === 'seed') return undefined;
    const { endless, variants, discovery } = this.parts;
    const refusal = shortfallOf(row, this.rules) ?? endless.refuse(row);
    if (refusal) return stateFor(refusal);
    const url = variants.standIn(row);
    const other = url ? discovery.addInPlaceOf(row, url) : undefined;
    const isUsable = other && (other.state === 'waiting' || other.state === 'processing' || other.digest !== null);
    return isUsable && other.state !== 'failed' ? copyOf(other, 'it is another address of') : undefined;
  }

  /** Saves a page or a file unless it is to be discarded, and follows its links. Gives the change to its row. */
  weigh(arrival: Arrival): UrlChange {
    const { row, capture, follow } = arrival;
    const { store, focus, scorer, discovery, duplicates, variants, endless } = this.parts;
    const reading = this.#read(arrival);
    const { writing, passages, counts } = reading;
    const likeness = duplicates.likenessOf(row.id, capture, passages);
    const { digest, keys, media } = likeness;
    // The bare route is the one to keep, even if an anchor within it came first.
    const isHeir = !arrival.refusal && routeVariantOf(likeness.original?.url ?? '')?.bare === row.url;
    if (isHeir && likeness.original) duplicates.handOver(likeness.original.id, row);
    const original = isHeir ? undefined : likeness.original;

    const isFirst = row.digest === null && !original;
    if (isFirst && capture.kind === 'page') sampleLines(store.lessons, row.host, passages);
    const relevance = focus && Math.round(1000 * focus.topic.relevanceOf(counts, isFirst)) / 1000;
    const isOffTopic = relevance !== undefined && relevance < this.rules.minRelevance;
    const gist = capture.kind === 'page' ? gistOf(passages, counts.keys(), media) : digest;
    const isBarren = endless.isBarren(row, gist, Boolean(original));
    const bare = variants.learnFromRoute(row, original?.digest ?? digest, writing.headings ?? []);
    if (bare) discovery.addInPlaceOf(row, bare);
    const wasSeen = variants.learnFromTokens(row, original?.digest ?? digest);

    const worth = original ? 0 : worthOf(relevance ?? 0);
    const targets = discovery.targetsOf(capture.kind === 'page' ? capture.content.links : []);
    const rescore = scorer.learn(row, worth);
    const legacy = {
      tunnel: isOffTopic ? row.tunnel + 1 : 0,
      barren: isBarren ? row.barren + 1 : 0,
      referrer: focus?.finder.referrerOf(row, writing.title, worth, targets),
    };
    const isFollowed = follow && !wasSeen && this.rules.sitemap !== 'only';
    rescore(isFollowed ? discovery.addLinks(row, targets, legacy) : 0);

    const measured = { digest, relevance: original ? null : (relevance ?? null), duplicateOf: null };
    if (arrival.refusal) return { ...measured, ...stateFor(arrival.refusal) };
    if (original)
      return { ...measured, ...copyOf(original, original.digest === digest ? undefined : 'it adds nothing to') };
    if (isOffTopic) {
      const message = `its relevance of ${relevance} is under --min-relevance ${this.rules.minRelevance}`;
      return { ...measured, ...stateFor({ reason: 'off-topic', message }) };
    }
    store.fingerprints.add(row.id, keys);
    return { ...measured, ...this.#save(arrival, reading, [...targets.keys()]) };
  }

  /** Follows up on a URL that has reached a final state. */
  conclude(before: UrlRow, after: UrlRow): void {
    const { scorer, duplicates } = this.parts;
    if (after.state === 'failed') scorer.learn(after, 0)();
    const isLost = after.state !== 'done' || after.digest !== before.digest;
    // Those that never had a visit were waiting to see this page. One that redirects here has no content of its own.
    duplicates.releaseCopiesOf(after.id, (copy) =>
      copy.visitOrder === null
        ? routeVariantOf(copy.url)?.bare === after.url || after.state === 'failed'
        : isLost && before.digest !== null && copy.finalUrl !== after.finalUrl,
    );
  }

  #read({ row, capture, read }: Arrival): Reading {
    const writing = writingOf(capture, read);
    const passages = passagesOf(writing, repeatedLines(this.parts.store.lessons, row.host));
    return { writing, passages, counts: countTerms(writing, passages) };
  }

  #save({ row, capture, read }: Arrival, { writing, passages, counts }: Reading, links: readonly string[]): UrlChange {
    const { files, pages } = this.parts.store;
    const address = addressOf(row);
    const { mhtml, archive, screenshot, trace }: AttachmentPaths = files.writeAttachments(address, capture.attachments);
    const { title, text, cutShort } = read;
    const { mainText } = writing;
    const { summary, keywords, terms } = summarise(passages, counts);
    const content = capture.kind === 'page' ? capture.content : undefined;
    const { description, fields, jsonLd, openGraph } = content ?? {};
    const details = {
      description,
      keywords: content?.keywords.length ? content.keywords : keywords,
      language: languageOf(mainText, content?.language),
      ...{ summary, links, fields, jsonLd, openGraph, cutShort, mhtml, archive },
    };
    const file = files.writeCapture(address, capture);
    pages.save(row.id, { file, isHtml: capture.kind === 'page', title, text, mainText, details, terms });
    const { etag, 'last-modified': lastModified } = capture.headers;
    const isTrusted = (capture.kind === 'file' || capture.isStatic) && (etag || lastModified);
    return {
      ...{ state: 'done', reason: null, message: null, failures: 0 },
      screenshot: screenshot ?? null,
      trace: trace ?? null,
      validators: isTrusted ? JSON.stringify({ etag, lastModified, url: address }) : null,
    };
  }
}
