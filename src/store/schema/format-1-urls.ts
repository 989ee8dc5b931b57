/** Every known URL with its state, the links between them and the attempts on them. */
export const URL_TABLES = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE urls (
  id INTEGER PRIMARY KEY,
  url TEXT NOT NULL UNIQUE,
  host TEXT NOT NULL,                  -- whose lane it waits in: that of finalUrl, once it has redirected
  state TEXT NOT NULL,
  reason TEXT,
  message TEXT,
  depth INTEGER NOT NULL,
  parentId INTEGER,
  via TEXT NOT NULL,                   -- seed, link, frame, form, action or sitemap
  inlinks INTEGER NOT NULL DEFAULT 0,
  rank REAL NOT NULL DEFAULT 0,        -- what the pages that link here have passed on
  score REAL NOT NULL DEFAULT 0,
  scoreParts TEXT,                     -- JSON: { name: number }
  clues TEXT,                          -- JSON: what the links to it say of the topic
  tunnel INTEGER NOT NULL DEFAULT 0,   -- the fewest off-topic pages in a row that lead here
  barren INTEGER NOT NULL DEFAULT 0,   -- the fewest pages in a row with nothing new that lead here
  priority REAL NOT NULL DEFAULT 0,    -- the lowest goes first
  visitOrder INTEGER,                  -- set at the first claim; such a URL has been charged to the page budget
  failures INTEGER NOT NULL DEFAULT 0,
  notBefore INTEGER NOT NULL DEFAULT 0,
  fullLoad INTEGER NOT NULL DEFAULT 0,
  hops TEXT,                           -- JSON: the redirects of the current attempt
  validators TEXT,                     -- JSON: set only where a 304 can be trusted
  finalUrl TEXT,
  status INTEGER,
  contentType TEXT,
  fetchedAt INTEGER,
  fetchedBy TEXT,
  relevance REAL,
  digest INTEGER,                      -- of the content that was last read
  duplicateOf INTEGER,
  screenshot TEXT,
  trace TEXT
);
CREATE INDEX urlsWaiting ON urls (host, priority, id) WHERE state = 'waiting' AND visitOrder IS NULL;
CREATE INDEX urlsUnderWay ON urls (id) WHERE state IN ('waiting', 'processing') AND visitOrder IS NOT NULL;
CREATE INDEX urlsByVisit ON urls (visitOrder) WHERE visitOrder IS NOT NULL;
CREATE INDEX urlsByFinal ON urls (finalUrl) WHERE finalUrl IS NOT NULL;
CREATE INDEX urlsByOriginal ON urls (duplicateOf) WHERE duplicateOf IS NOT NULL;
CREATE INDEX urlsTrapped ON urls (url) WHERE reason = 'trap' AND barren > 0;

CREATE TABLE counts (state TEXT NOT NULL, reason TEXT NOT NULL, n INTEGER NOT NULL, PRIMARY KEY (state, reason)) WITHOUT ROWID;
CREATE TRIGGER countNew AFTER INSERT ON urls BEGIN
  INSERT INTO counts VALUES (new.state, ifnull(new.reason, ''), 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER countChanged AFTER UPDATE OF state, reason ON urls BEGIN
  UPDATE counts SET n = n - 1 WHERE state = old.state AND reason = ifnull(old.reason, '');
  INSERT INTO counts VALUES (new.state, ifnull(new.reason, ''), 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;

-- How many pages have each relevance, which is kept to three places.
CREATE TABLE relevances (relevance REAL PRIMARY KEY, n INTEGER NOT NULL) WITHOUT ROWID;
CREATE TRIGGER countRelevance AFTER UPDATE OF relevance ON urls WHEN new.relevance IS NOT old.relevance BEGIN
  UPDATE relevances SET n = n - 1 WHERE relevance = old.relevance;
  INSERT INTO relevances SELECT new.relevance, 1 WHERE new.relevance IS NOT NULL ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TABLE lessons (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID; -- what the crawl has learned, as JSON

CREATE TABLE fingerprints (key INTEGER NOT NULL, urlId INTEGER NOT NULL, PRIMARY KEY (key, urlId)) WITHOUT ROWID;

CREATE TABLE links (fromId INTEGER NOT NULL, toId INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (fromId, toId)) WITHOUT ROWID;

CREATE TABLE attempts (
  urlId INTEGER NOT NULL,
  at INTEGER NOT NULL,
  ms INTEGER NOT NULL,
  url TEXT NOT NULL,
  fetchedBy TEXT NOT NULL,
  outcome TEXT NOT NULL,               -- saved, redirect, unchanged, needs-browser, or a reason
  status INTEGER,
  message TEXT,
  screenshot TEXT,
  diagnostics TEXT                     -- JSON: console, failed requests, what was waited for
);
CREATE INDEX attemptsByUrl ON attempts (urlId);

CREATE TABLE hosts (host TEXT PRIMARY KEY, delayMs INTEGER NOT NULL, notBefore INTEGER NOT NULL) WITHOUT ROWID;
`;
