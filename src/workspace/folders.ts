/** The crawls in a storage folder, whoever started them. A crawl's id is the name of its folder. */
import { readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Options } from '../config/options.js';
import { parseOptions } from '../config/options.js';
import { createFolder, defaultDir } from '../crawl/folder.js';
import { type Progress, progressOf, type Status } from '../crawl/status.js';
import { causeOf } from '../errors.js';
import type { Notice } from '../model.js';
import { Database } from '../store/database.js';
import { Items } from '../store/items.js';
import { Listing } from '../store/listing.js';
import { Overview } from '../store/overview.js';
import { Recrawls } from '../store/recrawls.js';
import { deleteSecrets } from '../store/secrets.js';
import { type Store, storeOn } from '../store/store.js';
import { NotFoundError } from './errors.js';

export type Purpose = 'site' | 'topic' | 'table' | 'copy' | 'problems' | 'watch';

/** What a folder says of its crawl, leaving aside whether it runs. */
export interface StoredSummary extends Progress, Pick<Status, 'seeds' | 'createdAt' | 'phase' | 'error'> {
  readonly topic?: string;
  /** The pages in the folder. In a recrawl, they include those that wait to be checked. */
  readonly saved: number;
  /** The URLs that have been charged to `maxPages`. */
  readonly visited: number;
  readonly maxPages?: number;
  readonly timeLimit?: number;
  /** A recrawl has begun and not concluded. Resuming the crawl goes on with it. */
  readonly isRecrawling: boolean;
  readonly items: number;
  /** What its options say that it is for. */
  readonly purpose: Purpose;
  /** The sites that it waits for, if it runs. */
  readonly outages: readonly Notice[];
}

const NO_PROGRESS: Progress & Pick<StoredSummary, 'saved' | 'visited' | 'items' | 'purpose' | 'outages'> = {
  items: 0,
  purpose: 'site',
  outages: [],
  saved: 0,
  visited: 0,
  states: { waiting: 0, processing: 0, done: 0, failed: 0, discarded: 0 },
  elapsedMs: 0,
  pagesPerSecond: 0,
  left: 0,
};

function purposeOf({ item, audit, archive, topic, like }: Partial<Options>): Purpose {
  if (item) return 'table';
  if (audit) return 'problems';
  if (archive) return 'copy';
  return topic || like?.length ? 'topic' : 'site';
}

function storedSummaryOf(store: Store): StoredSummary {
  const options = new Overview(store.db).options();
  const { seeds = [], topic, maxPages, timeLimit } = options;
  const progress = progressOf(store, options);
  return {
    seeds,
    topic,
    maxPages,
    timeLimit,
    saved: progress.states.done + new Listing(store.db).notSavedAgain(0).total,
    visited: store.urls.visitedCount(),
    items: new Items(store.db).count(),
    purpose: purposeOf(options),
    outages: store.meta.get('outages') ?? [],
    isRecrawling: new Recrawls(store.db).unfinished() !== undefined,
    createdAt: new Date(store.meta.get('createdAt') ?? 0).toISOString(),
    phase: store.meta.get('ending') ?? 'killed',
    error: store.meta.get('error') ?? undefined,
    ...progress,
  };
}

export class Folders {
  readonly #known = new Map<string, { readonly version: string; readonly summary: StoredSummary }>();

  constructor(readonly storage: string) {}

  ids(): string[] {
    return readdirSync(this.storage).filter((id) => this.has(id));
  }

  has(id: string): boolean {
    return id === basename(id) && !/^\.{0,2}$/.test(id) && Database.existsIn(join(this.storage, id));
  }

  dirOf(id: string): string {
    if (!this.has(id)) throw new NotFoundError(`there is no crawl named "${id}"`);
    return join(this.storage, id);
  }

  /** No store stays open, so that a folder can be moved or deleted at any time. */
  read<T>(id: string, work: (store: Store) => T): T {
    const db = Database.open(this.dirOf(id));
    try {
      return work(storeOn(db));
    } finally {
      db.close();
    }
  }

  /** A store that cannot be read is a crawl in error, so that it hides no other. */
  summary(id: string): StoredSummary {
    const file = join(this.dirOf(id), 'crawl.sqlite');
    const [main, log] = [file, `${file}-wal`].map((path) => statSync(path, { throwIfNoEntry: false }));
    const version = [main?.mtimeMs, log?.mtimeMs].join();
    const known = this.#known.get(id);
    // A store with a write-ahead log may be changing faster than its time stamp can tell.
    if (known?.version === version && !log) return known.summary;
    try {
      const summary = this.read(id, storedSummaryOf);
      this.#known.set(id, { version, summary });
      return summary;
    } catch (error) {
      const createdAt = new Date(main?.mtimeMs ?? 0).toISOString();
      return { ...NO_PROGRESS, seeds: [], isRecrawling: false, createdAt, phase: 'error', error: causeOf(error) };
    }
  }

  delete(id: string): void {
    const dir = this.dirOf(id);
    try {
      deleteSecrets(this.read(id, ({ meta }) => meta.get('id') ?? ''));
    } catch {
      // A damaged store cannot say whose credentials it had, and must be deletable all the same.
    }
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    this.#known.delete(id);
  }

  /** From checked options, makes the folder of a crawl that any `resume` can begin. Gives its id. */
  create(input: object): string {
    const options = parseOptions(input);
    const seeds = [...new Set(options.seeds)];
    const dir = defaultDir(seeds[0] ?? '', this.storage);
    const { store, close } = createFolder(dir, { ...options, seeds });
    try {
      store.meta.set({ ending: 'interrupted' });
    } finally {
      close();
    }
    return basename(dir);
  }
}
