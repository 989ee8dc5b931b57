/** Reads a crawl for its problems, and says what it could not look at. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Options } from '../../config/options.js';
import { otherMediaIn } from '../../extract/media.js';
import type { PageRecord, Reason } from '../../model.js';
import { LinkChecks, MediaChecks } from '../../store/link-checks.js';
import type { Store } from '../../store/store.js';
import { AnchorCheck } from './anchor-check.js';
import { findingsOf } from './findings.js';
import { type PageWithProblem, type Problem, ProblemGroups } from './problem.js';

export interface ProblemReport {
  readonly problems: readonly Problem[];
  /** What may hide more of them, each in a sentence that says what would help. */
  readonly notLookedAt: readonly string[];
}

/** Pages that were shown, and have no saved record. */
const SHOWN_FAILURES: readonly (Reason | undefined)[] = ['blank', 'crash'];
const UNVISITED: readonly Reason[] = ['too-deep', 'robots', 'unsafe', 'low-score', 'blocked', 'too-large'];

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function gapsOf({ db, stats }: Store, isAudit: boolean, plainPages: number, anchors: number): string[] {
  const checks = new LinkChecks(db);
  const due = checks.countDue();
  const unknown = checks.withOutcome('unknown');
  const media = new MediaChecks(db).withOutcome('unknown');
  const { waiting, processing } = stats.states();
  const unvisited = stats.reasons().filter(({ reason }) => UNVISITED.includes(reason));
  return [
    !isAudit && `Images${due ? `, and ${counted(due, 'outside link')}` : ''}: crawl with --audit`,
    isAudit && due && `${counted(due, 'outside link')}, not yet asked for: "dowser resume" goes on`,
    unknown[0] && `${counted(unknown.length, 'outside link')}, such as ${unknown[0].url} (${unknown[0].message})`,
    media[0] && `${counted(media.length, 'media file')}, such as ${media[0].url} (${media[0].message})`,
    plainPages && `The scripts and requests of ${counted(plainPages, 'page')} read with no browser: crawl with --audit`,
    anchors && `${counted(anchors, 'anchor')} in pages that were cut short, or read without their scripts`,
    waiting + processing && `${counted(waiting + processing, 'URL')} still waiting: "dowser resume" goes on`,
    ...unvisited.map(({ reason, count }) => `${counted(count, 'URL')} left out as ${reason}`),
  ].filter((gap) => typeof gap === 'string');
}

/** It yields between pages, since it reads the HTML of each. */
export async function problemsOf(store: Store): Promise<ProblemReport> {
  const { db, urls, records, attempts, links, meta } = store;
  const { audit = false, ignoreParam = [] }: Partial<Options> = meta.get('options') ?? {};
  const groups = new ProblemGroups();
  const anchors = new AnchorCheck(store, ignoreParam);
  const broken = new Map(
    [...links.failed(), ...new LinkChecks(db).withOutcome('broken')].map((each) => [each.url, each]),
  );
  const brokenLink = (url: string, page?: PageWithProblem): void =>
    groups.add({ kind: 'broken-link', url, message: broken.get(url)?.message ?? '', cause: url }, page);
  const brokenMedia = new Map(new MediaChecks(db).withOutcome('broken').map(({ url, message }) => [url, message]));
  let plainPages = 0;

  for (const id of records.ids({ states: ['done', 'failed'] })) {
    const page = records.byId(id) as PageRecord;
    if (page.state === 'failed' && !SHOWN_FAILURES.includes(page.reason)) continue;
    const visit = attempts.of(id).findLast(({ outcome }) => outcome === (page.reason ?? 'saved'));
    const { console = [], failedRequests = [] } = visit?.diagnostics ?? {};
    const named = brokenMedia.size && page.html ? otherMediaIn(page.html, page.finalUrl ?? page.url) : [];
    const lostMedia = named
      .filter((url) => brokenMedia.has(url) && !failedRequests.some((each) => each.url === url))
      .map((url) => ({ url, error: brokenMedia.get(url) ?? '' }));
    for (const finding of findingsOf(page, { console, failedRequests: [...failedRequests, ...lostMedia] })) {
      // A frame is a link as well as a request.
      const isLink = finding.kind === 'failed-request' && broken.has(finding.url ?? '');
      if (!isLink || !page.links?.includes(finding.url ?? '')) groups.add(finding, page);
    }
    // The page's own list is as of its latest visit, so a link that was taken out is no longer in it.
    for (const url of page.links ?? []) if (broken.has(url)) brokenLink(url, page);
    if (page.fetchedBy === 'http' && page.html) plainPages++;
    anchors.read(id, page);
    await nextTurn();
  }
  // A seed, a sitemap's entry, or a link on a page that was read and not saved.
  for (const url of broken.keys()) {
    const parentId = urls.find(url)?.parentId;
    const parent = parentId ? urls.get(parentId) : undefined;
    if (!parent || (parent.state === 'discarded' && parent.reason !== 'duplicate'))
      brokenLink(url, parent && { url: parent.url });
  }
  const undecidedAnchors = await anchors.report(groups);
  return { problems: groups.list(), notLookedAt: gapsOf(store, audit, plainPages, undecidedAnchors) };
}
