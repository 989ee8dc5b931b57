/** The hashes of the lines and other parts that the crawl's latest pages have shown. */
import type { Database } from './database.js';

/** Up to twice this many are held in memory. A part that has been forgotten counts as new, which only costs visits. */
const GENERATION_SIZE = 200_000;

export class SeenParts {
  /** The newer generation first. They are read at the first use, since a reader of the crawl needs none. */
  #generations?: [Set<number>, Set<number>];

  constructor(private readonly db: Database) {}

  has(hash: number): boolean {
    return this.#loaded().some((generation) => generation.has(hash));
  }

  add(hashes: readonly number[]): void {
    if (!hashes.length) return;
    let [newer, older] = this.#loaded();
    if (newer.size >= GENERATION_SIZE) [newer, older] = [new Set(), newer];
    for (const hash of hashes) newer.add(hash);
    this.#generations = [newer, older];
    this.db.sql('INSERT INTO seenParts (hashes) VALUES (?)').run(Buffer.from(Int32Array.from(hashes).buffer));
  }

  #loaded(): [Set<number>, Set<number>] {
    if (this.#generations) return this.#generations;
    const latest = new Set<number>();
    for (const bytes of this.db.sql<Buffer>('SELECT hashes FROM seenParts ORDER BY id DESC').pluck().iterate()) {
      for (const hash of new Int32Array(Uint8Array.from(bytes).buffer)) latest.add(hash);
      if (latest.size >= GENERATION_SIZE) break;
    }
    this.#generations = [new Set(), latest];
    return this.#generations;
  }
}
