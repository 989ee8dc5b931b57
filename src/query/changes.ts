/** What recrawls found, as users get it. */
import { createRequire } from 'node:module';
import { UsageError } from '../errors.js';
import { withoutNulls } from '../store/attempts.js';
import { type ChangeKind, type ComparedTexts, Recrawls } from '../store/recrawls.js';
import type { Store } from '../store/store.js';

export interface Change {
  readonly kind: ChangeKind;
  readonly url: string;
  /** Which recrawl found it; the first is 1. */
  readonly recrawl: number;
  /** Why a page is gone. */
  readonly message?: string;
  /** The version that was replaced or dropped. Its files are paths within the crawl's folder. */
  readonly earlier?: { readonly fetchedAt?: string; readonly files: readonly string[] };
  /** With screenshots, the PNG files of a changed or restyled page, within the crawl's folder. */
  readonly before?: string;
  readonly after?: string;
  readonly difference?: string;
  /** The share of their pixels that differ, from 0 to 1. */
  readonly differingShare?: number;
  /** How many pixels below their top the first difference lies. */
  readonly differsFromY?: number;
  /** A unified diff of the title, main text, fields, items, offers and links, for a changed page, when it was asked for. */
  readonly diff?: string;
}

export interface ChangeOptions {
  /** The latest finished one by default. */
  readonly recrawl?: number;
  readonly diff?: boolean;
}

/** Comparing two long texts with little in common takes minutes, and would say only that they differ. */
const MAX_EDITS = 3000;

function diffOf([before, after]: ComparedTexts): string {
  const { structuredPatch }: typeof import('diff') = createRequire(import.meta.url)('diff');
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 1, maxEditLength: MAX_EDITS });
  if (!patch) return `@@ more than ${MAX_EDITS} lines differ @@`;
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}

/** Oldest first. `diffIn` names the recrawl whose change gets a diff. */
export function historyOf({ db, urls }: Store, urlId: number, diffIn?: number): Change[] {
  return new Recrawls(db).changesOf(urlId).map(({ kind, recrawlId, message, earlier, texts }) => {
    const fetchedAt = earlier?.fetchedAt ? new Date(earlier.fetchedAt).toISOString() : undefined;
    return withoutNulls({
      kind,
      url: urls.get(urlId).url,
      recrawl: recrawlId,
      message,
      earlier: earlier && { fetchedAt, files: earlier.files },
      ...earlier?.pictures,
      diff: texts && recrawlId === diffIn ? diffOf(texts) : undefined,
    });
  });
}

export function* changesOf(store: Store, options: ChangeOptions): Generator<Change> {
  const recrawls = new Recrawls(store.db);
  const finished = recrawls.all().flatMap(({ id, endedAt }) => (endedAt ? [id] : []));
  const wanted = options.recrawl ?? finished.at(-1);
  if (wanted === undefined) return;
  if (!finished.includes(wanted))
    throw new UsageError(`there is no finished recrawl ${wanted}; this crawl has ${finished.length}`);
  for (const urlId of recrawls.changedIn(wanted))
    yield* historyOf(store, urlId, options.diff ? wanted : undefined).filter(({ recrawl }) => recrawl === wanted);
}
