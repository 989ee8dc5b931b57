/** The recrawls of a crawl: the URLs that one has yet to judge, and the changes that each found. */

import { UsageError } from '../errors.js';
import type { PageRecord } from '../model.js';
import type { Database } from './database.js';
import type { UrlRow } from './urls.js';

export type ChangeKind = 'new' | 'changed' | 'gone' | 'restyled';

/** What a recrawl compares of a page, and the files that it keeps. */
export interface PageVersion {
  readonly title: string;
  readonly mainText: string;
  readonly headings?: readonly string[] | null;
  /** Absent if it was saved in format 1 or 2. */
  readonly changeDigest?: number | null;
  /** Given if it stands in for the file. */
  readonly html?: string | null;
  readonly file: string;
  readonly mhtml: string | null;
  readonly archive: string | null;
  readonly pdf?: string | null;
  readonly snapshot?: string | null;
}

/** Paths of PNG files within the crawl's folder. Later recrawls leave them as they are. */
export interface Pictures {
  readonly before: string;
  readonly after: string;
  readonly difference: string;
}

/** A version that a recrawl replaced or dropped. */
export interface KeptVersion {
  readonly fetchedAt: number | null;
  /** Paths within the crawl's folder, the page's own first. */
  readonly files: readonly string[];
  /** What those files do not say: where the page was, and the text of one that is no HTML. */
  readonly record?: {
    readonly [Key in 'finalUrl' | 'contentType' | 'title' | 'mainText' | 'headings' | 'html']?: PageRecord[Key] | null;
  };
  readonly pictures?: Pictures & { readonly differingShare: number; readonly differsFromY?: number };
}

/** What a changed page said before and after, as it was compared. */
export type ComparedTexts = readonly [before: string, after: string];

export interface Revisit {
  readonly earlierRow: UrlRow;
  /** Absent if the page has not been saved again. */
  readonly earlierPage?: PageVersion;
}

export interface ChangeRow {
  readonly urlId: number;
  readonly recrawlId: number;
  readonly kind: ChangeKind;
  readonly message: string | null;
  readonly earlier?: KeptVersion;
  readonly texts?: ComparedTexts;
}

/** A page that could not be checked, and was kept as it was. */
export interface Unchecked {
  readonly url: string;
  readonly message: string;
}

export interface RecrawlRow {
  readonly id: number;
  readonly startedAt: number;
  readonly endedAt: number | null;
}

const VERSION = `SELECT json_object('title', title, 'mainText', mainText, 'file', file,
  'changeDigest', changeDigest, 'html', html, 'headings', details -> 'headings',
  'mhtml', details ->> 'mhtml', 'archive', details ->> 'archive',
  'pdf', details ->> 'pdf', 'snapshot', details ->> 'snapshot') FROM pages WHERE id = ?`;

const ROW_COLUMNS =
  `id url host state reason message redirects validators finalUrl status contentType fetchedAt fetchedBy
  relevance duplicateOf screenshot trace failures`.split(/\s+/);

const parsed = <T>(json: string | null | undefined): T | undefined => (json ? JSON.parse(json) : undefined);

export class Recrawls {
  constructor(private readonly db: Database) {}

  all(): RecrawlRow[] {
    return this.db.sql<RecrawlRow>('SELECT id, startedAt, endedAt FROM recrawls ORDER BY id').all();
  }

  unfinished(): RecrawlRow | undefined {
    return this.all().find(({ endedAt }) => endedAt === null);
  }

  /** Notes each visited URL as it stands. The frontier then makes them wait again. */
  begin(): void {
    const run = (source: string, ...values: unknown[]): void => void this.db.sql(source).run(values);
    run('INSERT INTO recrawls (startedAt) VALUES (?)', Date.now());
    run(`INSERT INTO revisits (id, earlierRow)
      SELECT id, iif(state = 'done', json_object(${ROW_COLUMNS.map((name) => `'${name}', ${name}`)}), NULL) FROM urls
      WHERE visitOrder IS NOT NULL`);
  }

  /** How many URLs the unfinished recrawl has yet to visit again. */
  left(): number {
    const source = "SELECT count(*) FROM revisits JOIN urls USING (id) WHERE state IN ('waiting', 'processing')";
    return this.db.sql<number>(source).pluck().get() ?? 0;
  }

  /** Whether any page that was saved before the unfinished recrawl has been visited again. */
  hasCheckedAny(): boolean {
    const source = `SELECT 1 FROM revisits JOIN urls USING (id)
      WHERE earlierRow IS NOT NULL AND state NOT IN ('waiting', 'processing')`;
    return this.db.sql(source).get() !== undefined;
  }

  holdsPage(id: number): boolean {
    return this.db.sql('SELECT 1 FROM revisits WHERE id = ? AND earlierRow IS NOT NULL').get(id) !== undefined;
  }

  keepEarlierPage(id: number): void {
    this.db
      .sql(
        `UPDATE revisits SET earlierPage = (${VERSION}) WHERE id = ? AND earlierRow IS NOT NULL AND earlierPage IS NULL`,
      )
      .run(id, id);
  }

  version(id: number): PageVersion | undefined {
    return parsed(this.db.sql<string>(VERSION).pluck().get(id));
  }

  /** The pages that were saved before the unfinished recrawl. */
  *revisits(): Generator<Revisit> {
    const next = this.db.sql<{ id: number; earlierRow: string; earlierPage: string | null }>(
      'SELECT * FROM revisits WHERE id > ? AND earlierRow IS NOT NULL ORDER BY id LIMIT 1',
    );
    for (let row = next.get(0); row; row = next.get(row.id))
      yield { earlierRow: JSON.parse(row.earlierRow), earlierPage: parsed(row.earlierPage) };
  }

  /** The ids of the pages that the unfinished recrawl was the first to save. */
  newPages(): number[] {
    return this.db
      .sql<number>(`SELECT id FROM urls LEFT JOIN revisits USING (id) WHERE state = 'done' AND earlierRow IS NULL`)
      .pluck()
      .all();
  }

  /** Forgets the links that a page no longer holds. */
  pruneLinks(id: number): void {
    this.db
      .sql(`WITH held AS (
          SELECT value FROM pages, json_each(details, '$.links') WHERE pages.id = :id UNION ALL
          SELECT link.value FROM pages, json_each(details, '$.linkRuns') AS run
            JOIN linkRuns ON linkRuns.id = run.value, json_each(linkRuns.links) AS link WHERE pages.id = :id)
        DELETE FROM links WHERE fromId = :id AND NOT EXISTS (
          SELECT 1 FROM urls WHERE id = toId AND (url IN held OR finalUrl IN held))`)
      .run({ id });
  }

  end(recrawlId: number, unchecked: readonly Unchecked[]): void {
    this.db.sql('DELETE FROM revisits').run();
    this.db
      .sql('UPDATE recrawls SET endedAt = ?, unchecked = ? WHERE id = ?')
      .run(Date.now(), JSON.stringify(unchecked), recrawlId);
  }

  /** Of the latest recrawl. Undefined while that is unfinished. */
  unchecked(): Unchecked[] | undefined {
    return parsed(this.db.sql<string | null>('SELECT unchecked FROM recrawls ORDER BY id DESC').pluck().get());
  }

  addChange({ urlId, recrawlId, kind, message, earlier, texts }: ChangeRow): void {
    this.db
      .sql('INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)')
      .run(urlId, recrawlId, kind, message, ...[earlier, texts].map((value) => value && JSON.stringify(value)));
  }

  /** The ids of the URLs in which a recrawl found a change. */
  changedIn(recrawlId: number): number[] {
    return this.db.sql<number>('SELECT urlId FROM changes WHERE recrawlId = ? ORDER BY urlId').pluck().all(recrawlId);
  }

  /** By URL id, oldest first. A page that was only restyled has not changed. */
  changesSince(recrawlId: number): Map<number, ChangeRow[]> {
    const count = this.all().filter(({ endedAt }) => endedAt).length;
    if (!Number.isInteger(recrawlId) || recrawlId < 1 || recrawlId > count)
      throw new UsageError(`there is no finished recrawl ${recrawlId}; this crawl has ${count}`);
    const source = "SELECT DISTINCT urlId FROM changes WHERE recrawlId >= ? AND kind <> 'restyled' ORDER BY urlId";
    const ids = this.db.sql<number>(source).pluck().all(recrawlId);
    const since = (id: number): ChangeRow[] =>
      this.changesOf(id).flatMap(({ texts: _, ...each }) => (each.recrawlId >= recrawlId ? each : []));
    return new Map(ids.map((id) => [id, since(id)]));
  }

  /** Oldest first. */
  changesOf(urlId: number): ChangeRow[] {
    return this.db
      .sql<Omit<ChangeRow, 'earlier' | 'texts'> & Record<'earlier' | 'texts', string | null>>(
        'SELECT * FROM changes WHERE urlId = ? ORDER BY recrawlId',
      )
      .all(urlId)
      .map((row) => ({ ...row, earlier: parsed(row.earlier), texts: parsed(row.texts) }));
  }
}
