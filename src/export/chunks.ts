/** Saved pages as chunks for retrieval, a JSON line each. */

import { vendored } from '../vendor.js';
import { chunksOf } from './chunks/split.js';
import { jsonLine } from './jsonl.js';
import { DEFAULT_CHUNK_TOKENS } from './options.js';
import { markdownPages } from './page-markdown.js';
import type { Selection } from './selection.js';

const { countTokens, setMergeCacheSize } =
  vendored<typeof import('gpt-tokenizer/encoding/o200k_base')>('gpt-tokenizer/index.cjs');

/** A page may spell one of the tokenizer's special tokens. It counts as ordinary text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

// Each word in the tokenizer's cache can keep the text that it was cut from in memory.
setMergeCacheSize(5000);

export const tokensIn = (text: string): number => countTokens(text, AS_TEXT);

export function* chunks(selection: Selection): Generator<string> {
  const { chunkTokens = DEFAULT_CHUNK_TOKENS } = selection.options;
  for (const { url, name, markdown } of markdownPages(selection))
    for (const chunk of chunksOf(markdown, chunkTokens, tokensIn)) yield jsonLine({ url, title: name, ...chunk });
}
