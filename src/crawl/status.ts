import type { Options } from '../config/options.js';
import type { FetchedBy } from '../model.js';
import { onTopicFrom } from '../scoring/importance.js';
import type { HostCount, PatternCount, ReasonCount, StateCounts } from '../store/crawl-stats.js';
import { Items } from '../store/items.js';
import { isLocked } from '../store/lock.js';
import type { Ending, WorkerReport } from '../store/meta.js';
import type { Store } from '../store/store.js';
import { type Omission, omissionsOf } from './omissions.js';

/** The figures that are cheap enough to ask for many times a second. */
export interface Progress {
  readonly states: StateCounts;
  /** Over all runs. */
  readonly elapsedMs: number;
  readonly pagesPerSecond: number;
  /** How many more URLs would be visited if no new ones were found. */
  readonly left: number;
  /** How long those would take at the present pace. Absent until a run has found its pace, and once it has ended. */
  readonly msLeft?: number;
  /** The share of the pages read so far that were on the topic, from 0 to 1. Absent without a topic. */
  readonly harvestRate?: number;
}

export interface Status extends Progress {
  readonly dir: string;
  readonly seeds: readonly string[];
  readonly createdAt: string;
  /** `killed` means that the last run ended without a word. It can be resumed like any other. */
  readonly phase: Ending | 'running' | 'killed';
  readonly error?: string;
  readonly reasons: readonly (ReasonCount & { readonly example?: { url: string; message: string | null } })[];
  /** What it lacks besides those URLs. */
  readonly omissions: readonly Omission[];
  /** The patterns with which most URLs were set aside as `low-yield`. */
  readonly setAside: readonly PatternCount[];
  /** How many items the saved pages have. */
  readonly items: number;
  /** The selectors and rules that matched nothing in the whole crawl. Known when a run ends. */
  readonly unmatched: readonly string[];
  /** How the saved pages were fetched. */
  readonly ways: Partial<Record<FetchedBy, number>>;
  /** Where most pages were full loads: the latest of them, with why it needed one. */
  readonly whyBrowser?: { readonly url: string; readonly message: string };
  readonly hosts: readonly HostCount[];
  /** Empty unless the crawl runs on a cluster. */
  readonly workers: readonly WorkerReport[];
}

const HOSTS_SHOWN = 20;
const PATTERNS_SHOWN = 10;
/** Any crawl begins with about this many full loads. */
const FIRST_LOADS = 5;

export type ProgressRules = Partial<Pick<Options, 'maxPages' | 'minRelevance'>>;

export function progressOf({ stats, meta, urls }: Store, rules: ProgressRules = {}): Progress {
  const { maxPages = Number.POSITIVE_INFINITY, minRelevance } = rules;
  const states = stats.states();
  const elapsedMs = meta.get('elapsedMs') ?? 0;
  const left = Math.max(0, Math.min(states.waiting, maxPages - urls.visitedCount())) + states.processing;
  const pagesPerSecond = elapsedMs ? (states.done * 1000) / elapsedMs : 0;
  const harvestRate = stats.shareRelevant(onTopicFrom(minRelevance));
  const rate = meta.get('ending') ? undefined : meta.get('recentRate');
  const estimate = rate ? { msLeft: (1000 * left) / rate } : {};
  return { states, elapsedMs, pagesPerSecond, left, ...estimate, ...(harvestRate !== undefined && { harvestRate }) };
}

export function statusOf(store: Store, isRunning = isLocked(store.db.dir)): Status {
  const { meta, stats, db } = store;
  const options = meta.get('options') as ({ seeds: string[] } & ProgressRules) | undefined;
  const ways = stats.ways();
  const isMostlyBrowser = (ways.browser ?? 0) > Math.max(FIRST_LOADS, (ways.http ?? 0) + (ways['in-app'] ?? 0));
  const whyBrowser = isMostlyBrowser ? store.shortcuts.latestReason() : undefined;
  return {
    dir: db.dir,
    seeds: options?.seeds ?? [],
    createdAt: new Date(meta.get('createdAt') ?? 0).toISOString(),
    phase: isRunning ? 'running' : (meta.get('ending') ?? 'killed'),
    error: meta.get('error') ?? undefined,
    ...progressOf(store, options),
    reasons: stats.reasons().map((each) => ({ ...each, example: stats.example(each.state, each.reason) })),
    omissions: omissionsOf(store),
    setAside: stats.setAside(PATTERNS_SHOWN),
    items: new Items(db).count(),
    unmatched: meta.get('unmatched') ?? [],
    ways,
    ...(whyBrowser && { whyBrowser }),
    hosts: stats.hosts(HOSTS_SHOWN),
    workers: meta.get('workers') ?? [],
  };
}
