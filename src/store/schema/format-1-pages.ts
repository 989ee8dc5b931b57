/** What was saved, its search index, and what recrawls found. */
export const PAGE_TABLES = `
CREATE TABLE pages (
  id INTEGER PRIMARY KEY REFERENCES urls (id),
  file TEXT NOT NULL,
  isHtml INTEGER NOT NULL,
  title TEXT NOT NULL,
  details TEXT NOT NULL,               -- JSON: the record's other fields
  terms TEXT NOT NULL,                 -- JSON: { term: weight }
  mainText TEXT NOT NULL,
  text TEXT NOT NULL
);

-- Holds the tokens of search/tokens.ts, which SQLite only splits at spaces. The rowid is the page's id.
CREATE VIRTUAL TABLE search USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'ascii');

CREATE TABLE items (id INTEGER PRIMARY KEY, json TEXT NOT NULL); -- what users push to the dataset

CREATE TABLE recrawls (
  id INTEGER PRIMARY KEY,
  startedAt INTEGER NOT NULL,
  endedAt INTEGER,
  unchecked TEXT                       -- JSON: the pages that met a passing error
);

-- The URLs that the unfinished recrawl visits again, as they were before it. Empty between recrawls.
CREATE TABLE revisits (
  id INTEGER PRIMARY KEY REFERENCES urls (id),
  earlierRow TEXT,                     -- JSON: its row of urls, if it had a saved page
  earlierPage TEXT                     -- JSON: that page's title, main text and files, once it has been replaced
);

CREATE TABLE changes (
  urlId INTEGER NOT NULL REFERENCES urls (id),
  recrawlId INTEGER NOT NULL REFERENCES recrawls (id),
  kind TEXT NOT NULL,                  -- new, changed or gone
  message TEXT,
  earlier TEXT,                        -- JSON: the version that was replaced or dropped
  PRIMARY KEY (urlId, recrawlId)
);
`;
