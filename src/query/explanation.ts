/** Why a URL was first, skipped or missed, as plain data. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Link, PageRecord, Reason, State } from '../model.js';
import { type Attempt, withoutNulls } from '../store/attempts.js';
import type { LinkSource } from '../store/link-graph.js';
import { Recrawls } from '../store/recrawls.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { type Change, historyOf } from './changes.js';

export interface PathStep {
  readonly url: string;
  /** How the step before led here. The first step is a seed or comes from a sitemap. */
  readonly via: Link['via'] | 'seed';
  /** The text of that link. */
  readonly text?: string;
}

export interface Explanation {
  readonly url: string;
  readonly finalUrl?: string;
  readonly title?: string;
  readonly state: State;
  readonly reason?: Reason;
  /** The rule, the robots.txt line or the error that decided the state. */
  readonly message?: string;
  readonly duplicateOf?: string;
  readonly similarTo?: string;
  readonly cutShort?: string;
  readonly depth: number;
  /** From a seed to this URL. */
  readonly path: readonly PathStep[];
  readonly inlinks: number;
  /** The first of the pages that link here. */
  readonly linkedFrom: readonly LinkSource[];
  readonly score: number;
  /** What the score is made of. */
  readonly scoreParts: Readonly<Record<string, number>>;
  readonly relevance?: number;
  /** What ordered the crawl: a strategy, or the path of a comparator. */
  readonly order: string;
  /** 1 for the first URL that was visited. Absent if it never was. */
  readonly visitOrder?: number;
  /** For a URL that still waits: the budget or the event that ended the latest run. */
  readonly stoppedBy?: string;
  readonly attempts: readonly (Omit<Attempt, 'at'> & { readonly at: string })[];
  /** Paths within the crawl's folder. */
  readonly evidence: Pick<PageRecord, 'file' | 'screenshot' | 'mhtml' | 'trace' | 'archive'>;
  /** The printed page, within the crawl's folder. */
  readonly pdf?: string;
  /** What recrawls found, oldest first. */
  readonly changes: readonly Change[];
}

const MOST_SOURCES = 10;

function pathTo({ urls, links }: Store, last: UrlRow): PathStep[] {
  const steps = new Map<number, PathStep>();
  for (let row: UrlRow | undefined = last; row && !steps.has(row.id); ) {
    const { id, url, via, parentId }: UrlRow = row;
    const text = (parentId && links.textOf(parentId, id)) || undefined;
    steps.set(id, withoutNulls({ url, via: via === 'sitemap' && parentId ? 'link' : via, text }));
    row = parentId ? urls.get(parentId) : undefined;
  }
  return [...steps.values()].reverse();
}

/** A recrawl writes over a page's screenshot, and keeps the earlier one only if the page has changed. */
function attemptsOf({ db, attempts }: Store, { id }: UrlRow): Explanation['attempts'] {
  const versions = new Recrawls(db).changesOf(id).flatMap(({ earlier }) => earlier ?? []);
  return attempts.of(id).map(({ at, screenshot: path, ...attempt }) => {
    const kept = versions
      .find(({ fetchedAt }) => (fetchedAt ?? 0) >= at)
      ?.files.find((file) => file.endsWith(`/${path}`));
    const screenshot = [kept, path].find((each) => each && existsSync(join(db.dir, each)));
    return { at: new Date(at).toISOString(), ...attempt, ...(screenshot && { screenshot }) };
  });
}

export function explanationOf(store: Store, row: UrlRow): Explanation {
  const { url, finalUrl, state, reason, message, depth, inlinks, score, relevance, visitOrder } = row;
  const { title, duplicateOf, similarTo, cutShort, file, screenshot, mhtml, pdf, trace, archive } =
    store.records.withoutText(row.id) ?? {};
  const { compare, strategy } = store.meta.get('options') ?? {};
  const { links } = store;
  return withoutNulls({
    ...{ url, finalUrl, title, state, reason, message, duplicateOf, similarTo, cutShort, depth },
    path: pathTo(store, row),
    inlinks,
    linkedFrom: links.to(row.id, MOST_SOURCES),
    score,
    scoreParts: JSON.parse(row.scoreParts ?? '{}'),
    relevance,
    order: compare ?? strategy,
    visitOrder,
    stoppedBy: state === 'waiting' ? store.meta.get('ending') : undefined,
    attempts: attemptsOf(store, row),
    evidence: withoutNulls({ file, screenshot, mhtml, trace, archive }),
    pdf,
    changes: historyOf(store, row.id),
  });
}
