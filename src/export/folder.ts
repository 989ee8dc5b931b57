/** A folder that is exported to again and again. Unchanged files stay untouched, and those of pages that are gone go. */
import { hash } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { CrawlError } from '../errors.js';
import { replaceWithText } from './replace-file.js';
import type { Selection } from './selection.js';

const MANIFEST = '.dowser-export.json';

/** By path. */
type Written = Record<string, { readonly digest: string; readonly url?: string }>;

const contentAt = (path: string): Buffer | undefined =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
const digestOf = (content: string | Uint8Array): string => hash('sha256', content, 'base64url');
const withoutFetchTime = (document: string): string => document.replace(/^fetchedAt: .*$/m, '');

export class ExportFolder {
  /** What each export has written here. Exports of other sites, or of other parts of one, leave each other's files. */
  readonly #manifest: Record<string, Written>;
  readonly #key: string;
  readonly #written: Written = {};

  constructor(
    private readonly dir: string,
    private readonly selection: Selection,
    kind: 'markdown' | 'site',
  ) {
    const { states, kinds, minRelevance, include, exclude, content } = selection.options;
    const filters = [states, kinds, minRelevance || [], include, exclude, content].map((each) => String(each ?? ''));
    this.#key = digestOf(JSON.stringify([kind, selection.store.meta.get('options')?.seeds, filters]));
    const path = join(dir, MANIFEST);
    try {
      this.#manifest = JSON.parse(contentAt(path)?.toString() ?? '{}');
    } catch {
      throw new CrawlError(`${path}, the list of the exported files, cannot be read. Delete it to start a new list`);
    }
  }

  async write(path: string, content: string | Uint8Array, url?: string): Promise<void> {
    const target = join(this.dir, path);
    if (!contentAt(target)?.equals(Buffer.from(content))) await replaceWithText(target, content);
    this.#written[path] = { digest: digestOf(content), url };
  }

  /** A document that differs only in when it was fetched stays as it is. Gives the one that the folder then has. */
  async writeDocument(path: string, document: string, url: string): Promise<string> {
    const earlier = contentAt(join(this.dir, path))?.toString();
    const kept = earlier && withoutFetchTime(earlier) === withoutFetchTime(document) ? earlier : document;
    await this.write(path, kept, url);
    return kept;
  }

  /** Removes what this export wrote earlier and has no more, unless somebody has edited it. */
  async finish(): Promise<void> {
    const { [this.#key]: earlier = {}, ...others } = this.#manifest;
    const gone = this.selection.changes && new Set([...this.selection.gone()].map(({ url }) => url));
    for (const [path, file] of Object.entries(earlier)) {
      if (path in this.#written) continue;
      const target = resolve(this.dir, path);
      const isOnlyOwner = !Object.values(others).some((files) => path in files);
      if (gone && !gone.has(file.url ?? '')) this.#written[path] = file;
      else if (
        isOnlyOwner &&
        target.startsWith(resolve(this.dir) + sep) &&
        digestOf(contentAt(target) ?? '') === file.digest
      )
        rmSync(target, { force: true });
    }
    await mkdir(this.dir, { recursive: true });
    await this.write(MANIFEST, JSON.stringify({ ...others, [this.#key]: this.#written }));
  }
}
