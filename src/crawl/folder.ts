/** Creates a crawl's folder, or opens one to go on with it, and holds its lock. */
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Options } from '../config/options.js';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { Database } from '../store/database.js';
import { lockFolder } from '../store/lock.js';
import { Meta } from '../store/meta.js';
import { type Store, storeOn } from '../store/store.js';
import { hostName } from '../urls/file-names.js';
import { storeOptions } from './stored-options.js';

export interface Folder {
  readonly store: Store;
  close(): void;
}

/** `<storage>/<host>-<date-time>`, numbered if that is taken. */
export function defaultDir(seed: string, storage = 'storage'): string {
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const stem = join(storage, `${hostName(new URL(seed))}-${stamp}`);
  let dir = stem;
  for (let number = 2; Database.existsIn(dir); number++) dir = `${stem}-${number}`;
  return dir;
}

/** A folder in which a crawl was killed before it had stored its options holds no crawl. */
export function refuseIfTaken(dir: string): void {
  if (!Database.existsIn(dir)) return;
  const db = Database.open(dir);
  const isTaken = new Meta(db).get('options') !== undefined;
  db.close();
  if (isTaken)
    throw new UsageError(`${dir} holds a crawl already; go on with "dowser resume ${dir}", or choose another folder`);
}

function locked(dir: string, open: (path: string) => Database, prepare: (store: Store) => void): Folder {
  const unlock = lockFolder(dir);
  let db: Database | undefined;
  const close = (): void => {
    db?.close();
    unlock();
  };
  try {
    db = open(resolve(dir));
    const store = storeOn(db);
    prepare(store);
    return { store, close };
  } catch (error) {
    close();
    throw error;
  }
}

export function createFolder(dir: string, options: Options): Folder {
  refuseIfTaken(dir);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new CrawlError(`cannot create ${dir}: ${causeOf(error)}`);
  }
  return locked(dir, Database.create, ({ db, meta }) => {
    refuseIfTaken(dir);
    db.transaction(() => {
      meta.set({ id: randomUUID(), createdAt: Date.now() });
      storeOptions(meta, options);
    });
  });
}

export function openFolder(dir: string): Folder {
  Database.open(dir).close();
  return locked(dir, Database.open, ({ meta }) => {
    if (!meta.get('options'))
      throw new UsageError(`the crawl in ${dir} never began; start it again with "dowser crawl"`);
  });
}
