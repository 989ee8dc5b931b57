/** One writer to a folder. It is SQLite's own file lock, which the system lifts however its holder ends. */
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { CrawlError } from '../errors.js';
import { openSqlite } from './sqlite.js';

const FILE_NAME = 'lock';
/** Outlasts a passing look by `isLocked`. */
const WAIT_MS = 500;

const isBusy = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'SQLITE_BUSY';

/** Takes the lock, and gives the function that releases it. */
export function lockFolder(dir: string): () => void {
  const db = openSqlite(join(dir, FILE_NAME), { timeout: WAIT_MS });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    throw isBusy(error)
      ? new CrawlError(`another process is crawling into ${dir}; wait for it to end, or stop it`)
      : error;
  }
  return () => db.close();
}

export function isLocked(dir: string): boolean {
  let db: Sqlite.Database | undefined;
  try {
    db = openSqlite(join(dir, FILE_NAME), { readonly: true, timeout: 0 });
    db.pragma('schema_version');
    return false;
  } catch (error) {
    return isBusy(error);
  } finally {
    db?.close();
  }
}
