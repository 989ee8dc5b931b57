/** What was saved. */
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

CREATE TABLE items (id INTEGER PRIMARY KEY, json TEXT NOT NULL); -- what users push to the dataset
`;
