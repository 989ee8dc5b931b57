import { accessSync, chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { migrate } from './migrations.js';
import { openSqlite } from './sqlite.js';

const FILE_NAME = 'crawl.sqlite';

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A crawl's SQLite file, with its statements prepared once. */
export class Database {
  readonly #db: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #inTransaction: Sqlite.Transaction<(work: () => unknown) => unknown>;
  #lastWrites: (() => void)[] = [];

  /** `copyDir` holds a temporary copy of the file, which is opened in its place and deleted on closing. */
  private constructor(
    readonly dir: string,
    private readonly copyDir?: string,
  ) {
    let db: Sqlite.Database | undefined;
    try {
      db = openSqlite(join(copyDir ?? dir, FILE_NAME));
      db.pragma('journal_mode = WAL');
      // A commit survives a killed process. A power cut may take the last few, but never damages the file.
      db.pragma('synchronous = NORMAL');
      // A longer log rewrites the same hot pages to the file less often.
      db.pragma('wal_autocheckpoint = 4000');
      migrate(db, dir);
    } catch (error) {
      db?.close();
      this.#removeCopy();
      throw error instanceof CrawlError
        ? error
        : new CrawlError(`cannot open ${join(dir, FILE_NAME)}: ${causeOf(error)}`);
    }
    this.#db = db;
    this.#inTransaction = db.transaction((work: () => unknown) => {
      this.#lastWrites = [];
      const result = work();
      for (const write of this.#lastWrites.splice(0)) write();
      return result;
    });
  }

  static existsIn(dir: string): boolean {
    return existsSync(join(dir, FILE_NAME));
  }

  static create(dir: string): Database {
    return new Database(dir);
  }

  static open(dir: string): Database {
    if (!Database.existsIn(dir)) throw new UsageError(`${dir} is not a crawl: it has no ${FILE_NAME}`);
    return new Database(dir);
  }

  /** Also opens a read-only folder, through a copy: SQLite must write to read a WAL file, and so must a migration. */
  static openForReading(dir: string): Database {
    if (!Database.existsIn(dir) || [dir, join(dir, FILE_NAME)].every(isWritable)) return Database.open(dir);
    const copyDir = mkdtempSync(join(tmpdir(), 'dowser-copy-'));
    for (const name of [FILE_NAME, `${FILE_NAME}-wal`].filter((each) => existsSync(join(dir, each)))) {
      copyFileSync(join(dir, name), join(copyDir, name), constants.COPYFILE_FICLONE);
      chmodSync(join(copyDir, name), 0o600);
    }
    return new Database(dir, copyDir);
  }

  get isOpen(): boolean {
    return this.#db.open;
  }

  sql<Row = unknown>(source: string): Sqlite.Statement<unknown[], Row> {
    const statement = this.#statements.get(source) ?? this.#db.prepare(source);
    this.#statements.set(source, statement);
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  /** For a run of small writes, each of whose journals would spill to a file. Large sorts would then fill memory. */
  keepJournalsInMemory(): void {
    this.#db.pragma('temp_store = MEMORY');
  }

  /** Runs `work`, which writes, wholly or not at all. */
  transaction<T>(work: () => T): T {
    return this.#db.inTransaction ? work() : (this.#inTransaction.immediate(work) as T);
  }

  /** Makes a write at the end of the transaction that is under way, or else now. */
  writeLast(write: () => void): void {
    if (this.#db.inTransaction) this.#lastWrites.push(write);
    else write();
  }

  close(): void {
    this.#db.close();
    this.#removeCopy();
  }

  #removeCopy(): void {
    if (this.copyDir) rmSync(this.copyDir, { recursive: true, force: true });
  }
}
