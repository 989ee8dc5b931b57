import type { Database } from './database.js';

interface Write {
  /** Does the work, and gives the way to announce its result. */
  run(): () => void;
  reject(error: unknown): void;
}

/** Lets the writes of one turn of the event loop share a transaction, since a commit costs as much as a page's rows. */
export class GroupCommit {
  readonly #waiting: Write[] = [];

  constructor(private readonly db: Database) {}

  /** Resolves once `work` is committed. If any work of its group throws, none is kept and all reject. */
  add<T>(work: () => T): Promise<T> {
    if (!this.#waiting.length) setImmediate(() => this.#commit());
    return new Promise((resolve, reject) => {
      const run = (): (() => void) => {
        const result = work();
        return () => resolve(result);
      };
      this.#waiting.push({ run, reject });
    });
  }

  #commit(): void {
    const group = this.#waiting.splice(0);
    try {
      for (const announce of this.db.transaction(() => group.map(({ run }) => run()))) announce();
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  }
}
