/** The files of pages as they were before a recrawl, under `versions/<recrawl>/`. */
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Pictures } from './recrawls.js';

/** Exists while a recrawl is unfinished, and holds what it has written over. */
const PENDING = 'versions/pending';

export class Versions {
  constructor(private readonly dir: string) {}

  begin(): void {
    this.end();
    mkdirSync(join(this.dir, PENDING), { recursive: true });
  }

  /** Call before a file is written over. */
  setAside(path: string): void {
    if (this.#has(PENDING) && this.#has(path) && !this.#has(`${PENDING}/${path}`))
      this.#copy(path, `${PENDING}/${path}`);
  }

  /** What `earlierPath` held before the recrawl and what `path` holds now, if both exist. */
  contents(earlierPath: string, path: string): [earlier: Buffer, now: Buffer] | undefined {
    const [earlier, now] = [this.#earlier(earlierPath), path].map((each) =>
      this.#has(each) ? readFileSync(join(this.dir, each)) : undefined,
    );
    return earlier && now && [earlier, now];
  }

  /** Keeps a screenshot as it was and as it is, with the picture of their difference. */
  keepPictures(recrawlId: number, earlierPath: string, path: string, picture: Uint8Array): Pictures {
    const [before = ''] = this.keep(recrawlId, [earlierPath]);
    const [after = '', difference = ''] = ['after', 'difference'].map((name) => before.replace(/png$/, `${name}.png`));
    this.#copy(path, after);
    writeFileSync(join(this.dir, difference), picture);
    return { before, after, difference };
  }

  /** Keeps files as they were before the recrawl, and gives their new paths. */
  keep(recrawlId: number, paths: readonly string[]): string[] {
    return paths
      .filter((path) => this.#has(this.#earlier(path)))
      .map((path) => this.#copy(this.#earlier(path), `versions/${recrawlId}/${path}`));
  }

  end(): void {
    rmSync(join(this.dir, PENDING), { recursive: true, force: true });
  }

  #earlier(path: string): string {
    return this.#has(`${PENDING}/${path}`) ? `${PENDING}/${path}` : path;
  }

  #has(path: string): boolean {
    return existsSync(join(this.dir, path));
  }

  #copy(from: string, to: string): string {
    const partial = join(this.dir, 'versions', 'partial');
    mkdirSync(dirname(join(this.dir, to)), { recursive: true });
    copyFileSync(join(this.dir, from), partial);
    renameSync(partial, join(this.dir, to));
    return to;
  }
}
