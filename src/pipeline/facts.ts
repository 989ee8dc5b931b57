/** Reads what a decision on a page needs to know of the store. */
import { KEYS_SHARED_IF_SIMILAR } from '../dedup/min-hash.js';
import { bareUrlsOf } from '../dedup/url-parameters.js';
import type { KnownLinks } from '../discovery/link-planner.js';
import type { LinkedUrls } from '../discovery/linked-urls.js';
import type { FileCapture, PageCapture } from '../model.js';
import type { Original } from '../store/fingerprints.js';
import { linkTargetsIn } from '../store/link-targets.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { hashText, mix } from '../text/hash.js';
import { routeVariantOf } from '../urls/parameters.js';
import { type Analysis, contentOf } from './analyse.js';

export interface PageFacts {
  readonly parent?: UrlRow;
  /** The URL has a saved page already, as in a recrawl. */
  readonly wasSaved: boolean;
  /** A saved page with exactly this content. */
  readonly original?: Original;
  /** A saved page that is likely to have nearly the same text. */
  readonly similar?: Original;
  /** Stands for this page's words on its host, and whether an earlier page had those. */
  readonly wordsKey: number;
  readonly hasSameWords: boolean;
  /** What the URLs gave that this one might be another address of. */
  readonly bareDigests: ReadonlyMap<string, number>;
  readonly knowsBareRoute: boolean;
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
  { urls, fingerprints }: Pick<Store, 'urls' | 'fingerprints'>,
  row: UrlRow,
  { capture, analysis }: { readonly capture: PageCapture | FileCapture; readonly analysis: Analysis },
  keepDuplicates: boolean,
): PageFacts {
  const { digest, untitledDigest, minHashKeys, wordsHash } = analysis.fingerprint;
  const firstSaved = (
    ids: readonly number[],
    suits: (page: Original) => boolean = () => true,
  ): Original | undefined => {
    for (const id of keepDuplicates ? [] : ids) {
      const page = fingerprints.original(id);
      if (page && suits(page)) return page;
    }
    return undefined;
  };
  const bareRoute = routeVariantOf(row.url)?.bare;
  // An app may put the name of the section that an anchor points at into the title.
  const isAnchorApart = ({ url, mainText }: Original): boolean =>
    (bareRoute !== undefined || routeVariantOf(url) !== undefined) && mainText === contentOf(capture).mainText;
  const original =
    firstSaved(fingerprints.sharing(row.id, [digest]), (page) => page.digest === digest) ??
    firstSaved(fingerprints.sharing(row.id, [untitledDigest]), isAnchorApart);
  const wordsKey = mix(hashText(row.host), wordsHash);
  return {
    parent: row.parentId ? urls.get(row.parentId) : undefined,
    wasSaved: fingerprints.original(row.id) !== undefined,
    original,
    similar: original ? undefined : firstSaved(fingerprints.sharing(row.id, minHashKeys, KEYS_SHARED_IF_SIMILAR)),
    wordsKey,
    hasSameWords: fingerprints.sharing(row.id, [wordsKey]).length > 0,
    bareDigests: bareDigestsOf(urls, row.url),
    knowsBareRoute: bareRoute !== undefined && (urls.find(bareRoute) ?? urls.savedAt(bareRoute)) !== undefined,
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
