/** Format 2: plain column names, and a table for each thing that a crawl learns. */

/** The host of a row's `url`, which is normalised and so always has a path. */
export const HOST_OF_URL = "substr(url, instr(url, '//') + 2, instr(substr(url, instr(url, '//') + 2), '/') - 1)";

/** Of a row of `pages`. A query that spells it so is answered from the index. */
export const ITEM_COUNT = "json_array_length(details, '$.items')";

const URLS = `
ALTER TABLE urls RENAME clues TO linkFeatures;
ALTER TABLE urls RENAME barren TO pagesWithNothingNew;
ALTER TABLE urls RENAME hops TO redirects;
ALTER TABLE urls ADD data TEXT;
UPDATE urls SET linkFeatures = replace(replace(linkFeatures, '"pull":', '"strength":'), '"paid":', '"reward":')
  WHERE linkFeatures IS NOT NULL;
UPDATE revisits SET earlierRow = json_remove(json_set(earlierRow, '$.redirects', earlierRow ->> 'hops'), '$.hops')
  WHERE earlierRow IS NOT NULL;

-- Format 1 discarded URLs while robots.txt could not be read. Nothing forbids them, so they wait.
UPDATE urls SET state = 'waiting', reason = NULL, message = NULL, redirects = NULL
  WHERE reason = 'robots' AND message LIKE '%/robots.txt is unavailable (HTTP %';
UPDATE urls SET host = ${HOST_OF_URL} WHERE state = 'waiting' AND redirects IS NULL AND finalUrl IS NOT NULL;

-- See ../page-text.ts.
ALTER TABLE pages ADD mainTextAt INTEGER;

CREATE INDEX urlsWaitingAgain ON urls (host, notBefore, visitOrder) WHERE state = 'waiting' AND visitOrder IS NOT NULL;
CREATE INDEX pagesCutShort ON pages (id) WHERE details ->> 'cutShort' IS NOT NULL;
CREATE INDEX pagesWithItems ON pages (id, ${ITEM_COUNT}) WHERE ${ITEM_COUNT} > 0;

-- What --audit found at the URLs outside the scope. The outcome is ok, broken or unknown.
CREATE TABLE linkChecks (urlId INTEGER PRIMARY KEY, at INTEGER NOT NULL, outcome TEXT NOT NULL, message TEXT NOT NULL);
`;

/** `../learned.ts` says what each key and column means. */
const LEARNED = `
CREATE TABLE hostLines (key TEXT PRIMARY KEY, pages INTEGER NOT NULL, counts TEXT NOT NULL, boilerplate TEXT NOT NULL);
CREATE TABLE hostMenus (key TEXT PRIMARY KEY, boilerplateHash INTEGER NOT NULL, lines TEXT NOT NULL);
CREATE TABLE idfSamples (key TEXT PRIMARY KEY, terms TEXT NOT NULL);
CREATE TABLE relevanceModels (key TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE linkTermCounts (key TEXT PRIMARY KEY, links INTEGER NOT NULL, withTerm TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE groupYields (key TEXT PRIMARY KEY, visits INTEGER NOT NULL, worth REAL NOT NULL, breadth REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE tokenWeights (key TEXT PRIMARY KEY, weight REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE patternYields (
  key TEXT PRIMARY KEY,
  sameWords INTEGER NOT NULL,
  nothingNew INTEGER NOT NULL,
  recentFigures TEXT NOT NULL,
  changingPlaces TEXT NOT NULL
);
CREATE TABLE secondLoads (key TEXT PRIMARY KEY, inVain INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE anchorParameters (key TEXT PRIMARY KEY, same INTEGER NOT NULL, different INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE tokenParameters (key TEXT PRIMARY KEY, matters INTEGER NOT NULL, samePages TEXT NOT NULL);
CREATE TABLE sessionParameters (key TEXT PRIMARY KEY, names TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE listContents (key TEXT PRIMARY KEY, hashes TEXT NOT NULL);
CREATE TABLE listParameters (key TEXT PRIMARY KEY, inVain INTEGER NOT NULL, fruitful INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE firstVariants (key TEXT PRIMARY KEY, value TEXT NOT NULL, digest INTEGER NOT NULL) WITHOUT ROWID;
`;

/** `../shortcuts.ts` reads and writes these. A site's `state` is JSON that only `fetch/shortcuts` understands. */
const SHORTCUTS = `
CREATE TABLE shortcutPages (urlId INTEGER PRIMARY KEY, shortcut TEXT NOT NULL);
CREATE TABLE disprovedShortcuts (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE siteModels (origin TEXT PRIMARY KEY, state TEXT NOT NULL);
`;

/** Format 1 kept all of it in one table, under keys such as `menus <host>`. */
const MOVE_LEARNED = `
INSERT INTO hostLines SELECT substr(l.key, 7), l.value ->> 'pages', l.value -> 'lines', ifnull(r.value, '[]')
  FROM lessons l LEFT JOIN lessons r ON r.key = 'repeated ' || substr(l.key, 7) WHERE l.key GLOB 'lines *';
INSERT INTO hostMenus SELECT substr(key, 7), value ->> 'from', value -> 'lines' FROM lessons WHERE key GLOB 'menus *';
INSERT INTO idfSamples SELECT substr(key, 8), value ->> '$' FROM lessons WHERE key GLOB 'sample *';
INSERT INTO relevanceModels SELECT 'tf-idf', value FROM lessons WHERE key = 'found terms';
INSERT INTO linkTermCounts SELECT 'topic', value ->> 'links', value -> 'withTerm' FROM lessons WHERE key = 'link counts';
INSERT INTO groupYields SELECT key, value ->> 0, value ->> 1, value ->> 2 FROM lessons WHERE key GLOB '[io]n *';
INSERT INTO tokenWeights SELECT key, value ->> '$' FROM lessons WHERE key GLOB 'url *' OR key GLOB 'anchor *';
INSERT INTO patternYields SELECT substr(key, 8), value ->> '$', value ->> '$', '[]', '[]' FROM lessons WHERE key GLOB 'barren *';
INSERT INTO anchorParameters SELECT substr(key, 9), value ->> 0, value ->> 1 FROM lessons WHERE key GLOB 'anchors *';
INSERT INTO tokenParameters SELECT substr(key, 7), value = 'false', iif(value = 'false', '[]', value)
  FROM lessons WHERE key GLOB 'token *';
INSERT INTO sessionParameters SELECT substr(key, 13), value FROM lessons WHERE key GLOB 'idle tokens *';
INSERT INTO firstVariants SELECT substr(key, 7), value ->> 0, value ->> 1 FROM lessons WHERE key GLOB 'first *';
DROP TABLE lessons;
`;

export const FORMAT_2: string = [URLS, LEARNED, SHORTCUTS, MOVE_LEARNED].join('');
