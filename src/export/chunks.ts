/** Saved pages as chunks for retrieval, a JSON line each. */

import { hash } from 'node:crypto';
import type { PageRecord } from '../model.js';
import { maskRelativeTimes } from '../text/relative-times.js';
import { vendored } from '../vendor.js';
import type { Chunk } from './chunks/split.js';
import { chunksOf } from './chunks/split.js';
import { jsonLine } from './jsonl.js';
import { DEFAULT_CHUNK_TOKENS } from './options.js';
import { hasText, markdownPageOf } from './page-markdown.js';
import type { Selection } from './selection.js';

const { countTokens, setMergeCacheSize } =
  vendored<typeof import('gpt-tokenizer/encoding/o200k_base')>('gpt-tokenizer/index.cjs');

/** A page may spell one of the tokenizer's special tokens. It counts as ordinary text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

// Each word in the tokenizer's cache can keep the text that it was cut from in memory.
setMergeCacheSize(5000);

export const tokensIn = (text: string): number => countTokens(text, AS_TEXT);

interface ChunkLine extends Omit<Chunk, 'fragment'> {
  readonly id: string;
  readonly url: string;
  readonly anchor: string;
  readonly title: string;
}

function anchorAt(url: string, fragment?: string): string {
  // An app with routes after the # has its own way to name a place.
  return fragment && !url.includes('#') ? new URL(`#${fragment}`, url).href : url;
}

function linesOf(record: PageRecord | undefined, selection: Selection): ChunkLine[] {
  if (!record || !hasText(record)) return [];
  const { url, name, markdown } = markdownPageOf(record, selection, { withNotes: true });
  const { chunkTokens = DEFAULT_CHUNK_TOKENS } = selection.options;
  const repeats = new Map<string, number>();
  return [...chunksOf(markdown, chunkTokens, tokensIn)].map(({ fragment, ...chunk }) => {
    // A recrawl takes "2 days ago" for no change, so it gives no other id.
    const identity = JSON.stringify([url, chunk.headings, maskRelativeTimes(chunk.text)]);
    repeats.set(identity, (repeats.get(identity) ?? 0) + 1);
    const id = hash('sha256', identity + repeats.get(identity)).slice(0, 32);
    return { id, url, anchor: anchorAt(url, fragment), title: name, ...chunk };
  });
}

/** What brings up to date a corpus that was exported at any time since the first of these versions. */
function* changedLines(now: readonly ChunkLine[], versions: readonly ChunkLine[][]): Generator<string> {
  const current = new Set(now.map(({ id }) => id));
  for (const [id, url] of new Map(versions.flat().map((each) => [each.id, each.url])))
    if (!current.has(id)) yield jsonLine({ id, url, deleted: true });
  const known = versions.map((lines) => new Set(lines.map(({ id }) => id)));
  for (const line of now) if (!known.length || !known.every((ids) => ids.has(line.id))) yield jsonLine(line);
}

export function* chunks(selection: Selection): Generator<string> {
  const versionsOf = (id: number): ChunkLine[][] =>
    selection.earlierVersions(id).map((record) => linesOf(record, selection));
  for (const { id } of selection.gone()) yield* changedLines([], versionsOf(id));
  for (const [id, record] of selection.entries()) yield* changedLines(linesOf(record, selection), versionsOf(id));
}
