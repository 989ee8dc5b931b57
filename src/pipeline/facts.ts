/** Reads what a decision on a page needs to know of the store. */
import type { Options } from '../config/options.js';
import { isNearCopy } from '../dedup/duplicates.js';
import { addressKey } from '../dedup/fingerprint.js';
import { KEYS_SHARED_IF_SIMILAR } from '../dedup/min-hash.js';
import { type Novelty, noveltyOf } from '../dedup/novelty.js';
import { bareUrlsOf } from '../dedup/url-parameters.js';
import type { KnownLinks } from '../discovery/link-planner.js';
import type { LinkedUrls } from '../discovery/linked-urls.js';
import type { FileCapture, PageCapture } from '../model.js';
import type { Original } from '../store/fingerprints.js';
import { linkTargetsIn } from '../store/link-targets.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { hashText, mix } from '../text/hash.js';
import { normalise } from '../urls/normalise.js';
import { routeVariantOf } from '../urls/parameters.js';
import { combinesParameters } from '../urls/patterns.js';
import { type Analysis, contentOf } from './analyse.js';

export interface PageFacts extends Novelty {
  readonly parent?: UrlRow;
  /** Its link combines parameters as sorts and filters do. */
  readonly isCombination: boolean;
  /** The URL has a saved page already, as in a recrawl. */
  readonly wasSaved: boolean;
  /** The address that the page names as its canonical one, normalised. */
  readonly canonical?: string;
  /** The saved copies and near copies that name this page's address as their canonical one. */
  readonly aliases: readonly Original[];
  /** A saved page with exactly this content, or with nearly this content at the page's canonical address. */
  readonly original?: Original;
  /** A saved page that is likely to have nearly the same text. */
  readonly similar?: Original;
  /** Stands for this page's words on its host, and whether an earlier page had those. */
  readonly wordsKey: number;
  readonly hasSameWords: boolean;
  /** What the URLs gave that this one might be another address of. */
  readonly bareDigests: ReadonlyMap<string, number>;
  /** The crawl has a row for the bare route, and for the canonical address. */
  readonly knowsBareRoute: boolean;
  readonly knowsCanonical: boolean;
}

function bareDigestsOf(urls: Store['urls'], url: string): Map<string, number> {
  const digests = new Map<string, number>();
  for (const bare of bareUrlsOf(url)) {
    const row = urls.find(bare);
    const digest = row?.duplicateOf ? urls.get(row.duplicateOf).digest : row?.digest;
    if (digest) digests.set(bare, digest);
  }
  return digests;
}

export function readPageFacts(
  { urls, fingerprints, seenParts }: Pick<Store, 'urls' | 'fingerprints' | 'seenParts'>,
  row: UrlRow,
  { capture, analysis }: { readonly capture: PageCapture | FileCapture; readonly analysis: Analysis },
  { keepDuplicates, ignoreParam }: Pick<Options, 'keepDuplicates' | 'ignoreParam'>,
): PageFacts {
  const { digest, untitledDigest, minHashKeys, wordsHash } = analysis.fingerprint;
  const savedUnder = (keys: readonly number[], least?: number): Original[] =>
    keepDuplicates ? [] : fingerprints.sharing(row.id, keys, least).flatMap((id) => fingerprints.original(id) ?? []);
  const content = contentOf(capture, analysis.file);
  const nearCopies = (relation: 'at' | 'names', url: string): Original[] =>
    savedUnder([addressKey(relation, url, analysis.fingerprint)]).filter((page) => isNearCopy(page, content));
  const isKnown = (url?: string): boolean => url !== undefined && (urls.find(url) ?? urls.savedAt(url)) !== undefined;
  const address = addressOf(row);
  const canonical = capture.kind === 'page' ? normalise(capture.content.canonical ?? '', ignoreParam) : undefined;
  const isAlias = canonical !== undefined && canonical !== address;
  const bareRoute = routeVariantOf(row.url)?.bare;
  // An app may put the name of the section that an anchor points at into the title.
  const isAnchorApart = ({ url, mainText }: Original): boolean =>
    (bareRoute !== undefined || routeVariantOf(url) !== undefined) && mainText === content.mainText;
  const original =
    (isAlias ? nearCopies('at', canonical)[0] : undefined) ??
    savedUnder([digest]).find((page) => page.digest === digest) ??
    savedUnder([untitledDigest]).find(isAnchorApart);
  const wordsKey = mix(hashText(row.host), wordsHash);
  const parent = urls.parentOf(row);
  const isCombination = combinesParameters(row.url, parent?.url ?? row.url);
  return {
    ...noveltyOf(row.host, analysis.fingerprint, seenParts, { isCombination, isFromView: row.pagesWithNothingNew > 0 }),
    parent,
    isCombination,
    wasSaved: fingerprints.original(row.id) !== undefined,
    canonical,
    // A seed stays the page that its user asked for.
    aliases: isAlias ? [] : nearCopies('names', address).filter(({ via }) => via !== 'seed'),
    original,
    similar: original ? undefined : savedUnder(minHashKeys, KEYS_SHARED_IF_SIMILAR)[0],
    wordsKey,
    hasSameWords: fingerprints.sharing(row.id, [wordsKey]).length > 0,
    bareDigests: bareDigestsOf(urls, row.url),
    knowsBareRoute: isKnown(bareRoute),
    knowsCanonical: !isAlias || isKnown(canonical),
  };
}

export const readKnownLinks = (
  { db, links }: Pick<Store, 'db' | 'links'>,
  row: UrlRow,
  linked: LinkedUrls,
): KnownLinks => ({
  targets: linkTargetsIn(db, [...linked.keys()]),
  linkedIds: links.idsFrom(row.id),
});
