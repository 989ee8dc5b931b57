/** What an export may be asked, besides its format. */
import { isSelector } from '../config/selectors.js';
import { UsageError } from '../errors.js';
import type { RecordFilter } from '../store/records.js';

export interface PartOptions {
  /** CSS selectors of the parts of a page to keep. They replace the guess at its main content. */
  readonly content?: readonly string[];
  /** CSS selectors of the parts to leave out. */
  readonly drop?: readonly string[];
}

export interface ReadOptions extends PartOptions {
  /** The Markdown begins at the element with this id, as a `#fragment` names it, if the page has one. */
  readonly from?: string;
}

export interface ExportOptions extends RecordFilter, PartOptions {
  /** The most tokens in a chunk; 500 by default. */
  readonly chunkTokens?: number;
  /** In a folder of Markdown, a link to an exported page leads to its file. */
  readonly localLinks?: boolean;
  /** A row an item, in place of a row a page. For `jsonl`, `json` and `csv`. */
  readonly items?: boolean;
  /** With `items`: leaves out an item whose fields are all those of an earlier one. */
  readonly unique?: boolean;
  /** With `items`: keeps only the first item for each value of these fields. */
  readonly uniqueBy?: readonly string[];
  /** A row for each answer that `capture` has kept, in place of a row a page. For `jsonl` and `json`. */
  readonly responses?: boolean;
  /** Only what this recrawl and later ones found new or changed. In `jsonl`, `json` and `chunks`, what is no more is marked `deleted`. */
  readonly sinceRecrawl?: number;
  /** Called for each page that is left out because `content` matches nothing in it. */
  onNoContent?(url: string): void;
  /** Is told what an offline copy or a WACZ file lacks. */
  onNotice?(message: string): void;
}

export const DEFAULT_CHUNK_TOKENS = 500;
/** Room for one character of any script between the fences of a code block. */
export const FEWEST_CHUNK_TOKENS = 20;

export function checkParts({ content = [], drop = [] }: PartOptions): void {
  for (const [name, selectors] of Object.entries({ content, drop })) {
    if (Array.isArray(selectors) && selectors.every(isSelector)) continue;
    const problem = `expected a list of CSS selectors, but got ${JSON.stringify(selectors)}`;
    throw new UsageError(`${name}: ${problem}`, { [name]: problem });
  }
}
