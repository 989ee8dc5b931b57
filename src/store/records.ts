/** Reads the store as the records that users get. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { compilePattern } from '../config/values.js';
import { UsageError } from '../errors.js';
import { PAGE_KINDS, type PageKind, type PageRecord, type State } from '../model.js';
import { withoutNulls } from './attempts.js';
import type { Database } from './database.js';
import { LinkLists } from './link-lists.js';
import { withMainText } from './page-text.js';
import type { KeptVersion } from './recrawls.js';

export interface RecordFilter {
  /** Saved pages only, unless this says otherwise. */
  readonly states?: readonly State[];
  /** Only the saved pages of these kinds. */
  readonly kinds?: readonly PageKind[];
  /** From 0 to 1. Above 0, it leaves out the records that have no relevance. */
  readonly minRelevance?: number;
  /** Regular expressions, of which a URL must match one. */
  readonly include?: readonly (string | RegExp)[];
  /** Regular expressions, of which a URL must match none. */
  readonly exclude?: readonly (string | RegExp)[];
}

/** What a filter looks at. */
interface Brief {
  readonly id: number;
  readonly url: string;
  readonly finalUrl: string | null;
  readonly state: State;
  readonly relevance: number | null;
  readonly isSaved: 0 | 1;
}

interface Row {
  readonly fetchedAt: number | null;
  readonly details: string | null;
  readonly file: string | null;
  readonly isHtml: number | null;
  readonly text?: string | null;
  readonly mainText?: string | null;
  readonly mainTextAt?: number | null;
  readonly html?: string | null;
  readonly responses?: string | null;
}

/** A page that a recrawl has yet to judge is still a saved page. */
export const BRIEF = `SELECT id, url, finalUrl, state, relevance, state = 'done' OR earlierRow IS NOT NULL AS isSaved
  FROM urls LEFT JOIN revisits USING (id)`;

const select = (texts: string): string => `
  SELECT u.url, u.finalUrl, u.state, u.reason, u.message, u.status, u.contentType, u.fetchedAt, u.fetchedBy,
    u.depth, parent.url AS parent, u.score, u.relevance, original.url AS duplicateOf,
    p.kind, p.title, p.details, ${texts} p.file, u.screenshot, u.trace
  FROM urls u
  LEFT JOIN pages p ON p.id = u.id
  LEFT JOIN urls parent ON parent.id = u.parentId
  LEFT JOIN urls original ON original.id = u.duplicateOf
  WHERE u.id = ?`;
const WHOLE = select('p.text, p.mainText, p.mainTextAt, p.isHtml, p.html, p.responses,');
const WITHOUT_TEXT = select('');

function testOf(db: Database, filter: RecordFilter): (brief: Brief) => boolean {
  const { states, kinds = [], minRelevance = 0, include = [], exclude = [] } = filter;
  if (!Array.isArray(kinds) || !kinds.every((kind) => PAGE_KINDS.includes(kind))) {
    const problem = `expected a list of ${PAGE_KINDS.join(', ')}, but got ${JSON.stringify(kinds)}`;
    throw new UsageError(`kinds: ${problem}`, { kinds: problem });
  }
  const kindOf = db.sql<PageKind>('SELECT kind FROM pages WHERE id = ?').pluck();
  const matcher = (given: readonly (string | RegExp)[]): ((brief: Brief) => boolean) => {
    const patterns = given.map((each) => (typeof each === 'string' ? compilePattern(each) : each));
    return ({ url, finalUrl }) =>
      patterns.some((pattern) => [url, unescapeUrl(url), finalUrl ?? url].some((text) => text.search(pattern) >= 0));
  };
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)];
  return (brief) =>
    (states ? states.includes(brief.state) : brief.isSaved === 1) &&
    (brief.relevance ?? 0) >= minRelevance &&
    (!include.length || isIncluded(brief)) &&
    !isExcluded(brief) &&
    (!kinds.length || kinds.includes(kindOf.get(brief.id)));
}

const htmlAt = (path?: string): string | undefined =>
  path && existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;

export class Records {
  constructor(private readonly db: Database) {}

  byId(id: number): PageRecord | undefined {
    return this.#record(WHOLE, id);
  }

  /** The record without `text`, `mainText`, `html` and `responses`. */
  withoutText(id: number): PageRecord | undefined {
    return this.#record(WITHOUT_TEXT, id);
  }

  /** A page as it was before a recrawl replaced or dropped it, with as much as its Markdown needs. */
  earlier(id: number, { files: [file], record }: KeptVersion): PageRecord {
    const { url, finalUrl, depth, score } = this.withoutText(id) as PageRecord;
    const path = file && /^versions\/\d+\/pages\//.test(file) ? join(this.db.dir, file) : undefined;
    return { url, finalUrl, depth, score, state: 'done', html: htmlAt(path), ...withoutNulls<object>(record ?? {}) };
  }

  /** In the order of discovery. No statement stays open between them, so a crawl can go on writing. */
  *ids(filter: RecordFilter = {}): Generator<number> {
    const passes = testOf(this.db, filter);
    const next = this.db.sql<Brief>(`${BRIEF} WHERE id > ? ORDER BY id LIMIT 1`);
    for (let row = next.get(0); row; row = next.get(row.id)) if (passes(row)) yield row.id;
  }

  *all(filter?: RecordFilter): Generator<PageRecord> {
    for (const id of this.ids(filter)) yield this.byId(id) as PageRecord;
  }

  /** Tells whether an id passes the filter. */
  tester(filter: RecordFilter): (id: number) => boolean {
    const passes = testOf(this.db, filter);
    return (id) => passes(this.db.sql<Brief>(`${BRIEF} WHERE id = ?`).get(id) as Brief);
  }

  #record(source: string, id: number): PageRecord | undefined {
    const found = this.db.sql<Row>(source).get(id);
    if (!found) return undefined;
    const { details, html, responses, isHtml, fetchedAt, mainTextAt = null, ...row } = found;
    if (typeof row.text === 'string') row.text = withMainText({ text: row.text, mainTextAt }, row.mainText ?? '');
    const path = isHtml && row.file ? join(this.db.dir, row.file) : undefined;
    const { linkRuns, ...others } = JSON.parse(details ?? '{}');
    return withoutNulls({
      ...row,
      fetchedAt: fetchedAt && new Date(fetchedAt).toISOString(),
      ...others,
      responses: responses && JSON.parse(responses),
      ...(linkRuns && { links: new LinkLists(this.db).get(linkRuns) }),
      html: html ?? htmlAt(path),
    });
  }
}
