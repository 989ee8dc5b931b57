import { Attempts } from './attempts.js';
import { CrawlStats } from './crawl-stats.js';
import type { Database } from './database.js';
import { Deliveries } from './deliveries.js';
import { Files } from './files.js';
import { Fingerprints } from './fingerprints.js';
import { GroupCommit } from './group-commit.js';
import { Hosts } from './hosts.js';
import { type Learned, learnedOn } from './learned.js';
import { LinkGraph } from './link-graph.js';
import { Meta } from './meta.js';
import { Pages } from './pages.js';
import { Records } from './records.js';
import { SeenParts } from './seen-parts.js';
import { Shortcuts } from './shortcuts.js';
import { Urls } from './urls.js';

/** A crawl's folder, by its parts. */
export interface Store {
  readonly db: Database;
  readonly commits: GroupCommit;
  readonly meta: Meta;
  readonly urls: Urls;
  readonly links: LinkGraph;
  readonly learned: Learned;
  readonly fingerprints: Fingerprints;
  readonly seenParts: SeenParts;
  readonly attempts: Attempts;
  readonly hosts: Hosts;
  readonly pages: Pages;
  readonly files: Files;
  readonly records: Records;
  readonly shortcuts: Shortcuts;
  readonly deliveries: Deliveries;
  readonly stats: CrawlStats;
}

export function storeOn(db: Database): Store {
  const learned = learnedOn(db);
  return {
    db,
    commits: new GroupCommit(db),
    meta: new Meta(db),
    urls: new Urls(db),
    links: new LinkGraph(db),
    learned,
    fingerprints: new Fingerprints(db),
    seenParts: new SeenParts(db),
    attempts: new Attempts(db),
    hosts: new Hosts(db),
    pages: new Pages(db, learned),
    files: new Files(db.dir),
    records: new Records(db),
    shortcuts: new Shortcuts(db),
    deliveries: new Deliveries(db),
    stats: new CrawlStats(db),
  };
}
