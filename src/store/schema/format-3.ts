/** Format 3: pages have a kind and HTML with all of their text, changes keep what was compared, and URLs a pattern. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { headingsIn, withAllLines } from './format-1-html.js';

const TABLES = `
ALTER TABLE pages ADD kind TEXT NOT NULL DEFAULT 'content';
-- Stands in for the file of a page from format 1 whose file lacks some of its text.
ALTER TABLE pages ADD html TEXT;
ALTER TABLE pages ADD changeDigest INTEGER;
-- JSON: the CRC-32 of each of its files, by path.
ALTER TABLE pages ADD checksums TEXT;
-- JSON: the answers that --capture has kept.
ALTER TABLE pages ADD responses TEXT;
-- A page's details have linkRuns, a list of these ids, in place of links. Pages of earlier formats keep their links.
CREATE TABLE linkRuns (id INTEGER PRIMARY KEY, links TEXT NOT NULL);
-- The saved pages that a program's loop has yet to get through. One with a shortcut or a notice is held back.
CREATE TABLE undelivered (
  turn INTEGER PRIMARY KEY AUTOINCREMENT,
  urlId INTEGER NOT NULL UNIQUE,
  host TEXT NOT NULL,
  shortcut TEXT,
  notice INTEGER
);
CREATE INDEX undeliveredByShortcut ON undelivered (shortcut) WHERE shortcut IS NOT NULL;
CREATE INDEX undeliveredByHost ON undelivered (host) WHERE notice IS NOT NULL;
UPDATE pages SET kind = 'file' WHERE NOT isHtml;

-- JSON: the two texts that a changed page's diff is made of. The later one was that of the next version, or else the page's.
ALTER TABLE changes ADD texts TEXT;
UPDATE changes SET texts = json_array((earlier ->> 'title') || char(10) || (earlier ->> 'mainText'), coalesce(
    (SELECT (next.earlier ->> 'title') || char(10) || (next.earlier ->> 'mainText') FROM changes AS next
      WHERE next.urlId = changes.urlId AND next.recrawlId > changes.recrawlId ORDER BY next.recrawlId),
    (SELECT (earlierPage ->> 'title') || char(10) || (earlierPage ->> 'mainText') FROM revisits WHERE id = urlId),
    (SELECT title || char(10) || mainText FROM pages WHERE id = urlId), ''))
  WHERE kind = 'changed';

-- What the shortcuts learn has another shape, and is learned again.
DELETE FROM siteModels;
-- Pages are read by other rules now, so the next recrawl fetches each of them, even one that is not modified.
UPDATE urls SET validators = NULL WHERE validators IS NOT NULL AND id IN (SELECT id FROM pages WHERE isHtml);
`;

const PATTERNS = `
ALTER TABLE urls ADD maySetAside INTEGER NOT NULL DEFAULT 0;
ALTER TABLE urls ADD pattern TEXT;
CREATE INDEX urlsByPattern ON urls (pattern) WHERE pattern IS NOT NULL AND visitOrder IS NULL;
DROP INDEX urlsTrapped;
UPDATE urls SET maySetAside = 1 WHERE pagesWithNothingNew > 0;
UPDATE urls SET reason = 'low-yield', pattern = replace(substr(message, instr(message, 'http')), ' had nothing new', '')
  WHERE reason = 'trap' AND message LIKE 'the last % had nothing new';

-- Patterns have another spelling, and are learned again.
DROP TABLE listContents;
DROP TABLE listParameters;
DROP TABLE patternYields;
CREATE TABLE patternYields (
  key TEXT PRIMARY KEY,
  yields INTEGER NOT NULL,
  withContent INTEGER NOT NULL,
  misses INTEGER NOT NULL,
  withoutNewText INTEGER NOT NULL,
  recentFigures TEXT NOT NULL,
  changingPlaces TEXT NOT NULL
);
CREATE TABLE mediaChecks (url TEXT PRIMARY KEY, at INTEGER NOT NULL, outcome TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE seenParts (id INTEGER PRIMARY KEY, hashes BLOB NOT NULL);
`;

interface Page {
  readonly id: number;
  readonly file: string;
  readonly mainText: string;
  /** A JSON list. Format 1 stored none. */
  readonly headings: string | null;
  readonly fetchedBy: string;
  /** The labels of its links to other pages, one a line. */
  readonly labels: string | null;
}

const NEXT_PAGE = `SELECT id, file, mainText, details -> 'headings' AS headings, fetchedBy,
    (SELECT group_concat(text, char(10)) FROM links WHERE fromId = id) AS labels
  FROM pages JOIN urls USING (id) WHERE id > ? AND isHtml ORDER BY id LIMIT 1`;

/** An excerpt is shorter than this, and a section of an article that begins with a link may well be longer. */
const MAX_EXCERPT_CHARS = 800;
const MIN_LISTED_SHARE = 0.6;

/**
 * Whether most of a text is links, or excerpts under headings that are links. Reading the HTML of a large crawl would
 * take minutes, so this goes by what the tables hold.
 */
function isListing({ mainText, labels }: Page, headings: ReadonlySet<string>): boolean {
  const linked = new Set(labels?.split('\n'));
  let [listedChars, excerptCharsLeft, entries] = [0, 0, 0];
  for (const [index, line] of mainText.split('\n').entries()) {
    // A page's own heading is often the label of a link too, as to its other versions.
    const isLink = index > 0 && linked.has(line);
    if (headings.has(line)) excerptCharsLeft = isLink ? MAX_EXCERPT_CHARS : 0;
    if (isLink) entries++;
    else excerptCharsLeft -= line.length;
    if (isLink || excerptCharsLeft > 0) listedChars += line.length + 1;
  }
  return entries > 0 && listedChars > MIN_LISTED_SHARE * mainText.length;
}

/** Gives a page of format 1 its headings, and HTML that holds all of its main text. */
function completeFormat1Page(db: Database, dir: string, { id, file, mainText, fetchedBy }: Page): string[] {
  const path = join(dir, file);
  const html = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
  const headings = headingsIn(html, mainText);
  const whole = html && fetchedBy !== 'http' ? withAllLines(html, mainText) : html;
  db.prepare("UPDATE pages SET html = ?, details = json_set(details, '$.headings', json(?)) WHERE id = ?").run(
    whole === html ? null : whole,
    JSON.stringify(headings),
    id,
  );
  return headings;
}

/** `dir` is the crawl's folder, which is only read. */
export function toFormat3(db: Database, dir: string): void {
  db.exec(TABLES + PATTERNS);
  const next = db.prepare<[number], Page>(NEXT_PAGE);
  const markListing = db.prepare("UPDATE pages SET kind = 'listing' WHERE id = ?");
  for (let page = next.get(0); page; page = next.get(page.id)) {
    const headings = page.headings === null ? completeFormat1Page(db, dir, page) : JSON.parse(page.headings);
    if (isListing(page, new Set(headings))) markListing.run(page.id);
  }
}
