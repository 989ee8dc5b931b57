/** The results of tools: long texts in pages, and failures that say what to do next. */
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import type { Reason } from '../model.js';
import { PrivateAddressError } from '../net/address-guard.js';
import { PageError } from '../query/get.js';
import { inertDocument } from '../text/inert.js';
import { ConflictError, NotFoundError } from '../workspace/errors.js';

export const PAGING = {
  offset: z.int().min(0).default(0).describe('where in the text to begin, as the previous answer says'),
  maxChars: z.int().min(100).max(1_000_000).default(20_000).describe('most characters of the text to give'),
};

export interface Paging {
  readonly offset: number;
  readonly maxChars: number;
}

/** One page of a text. It ends at a line where it can, and a second item says how to go on. */
export function paged(text: string, { offset, maxChars }: Paging): CallToolResult['content'] {
  if (offset && offset >= text.length)
    throw new UsageError(`offset ${offset} is past the end: the text has ${text.length} characters`);
  const window = text.slice(offset, offset + maxChars);
  if (offset + maxChars >= text.length) return [{ type: 'text', text: window }];
  const lineEnd = window.lastIndexOf('\n') + 1;
  const shown = lineEnd > maxChars / 2 ? window.slice(0, lineEnd) : window.replace(/\p{Cs}$/u, '');
  const end = offset + shown.length;
  return [
    { type: 'text', text: shown },
    {
      type: 'text',
      text: `[Characters ${offset} to ${end} of ${text.length}. For more, repeat the call with offset ${end}.]`,
    },
  ];
}

/** Replaces the control characters in every string and key of a JSON value. */
function withoutControls(_key: string, value: unknown): unknown {
  if (typeof value === 'string') return inertDocument(value);
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [inertDocument(key), each]));
}

/** JSON for the text of an answer. An escaped control character would come back when the client parses it. */
export const inertJson = (value: unknown, indent?: number): string => JSON.stringify(value, withoutControls, indent);

export const asJson = (value: Record<string, unknown>): CallToolResult => ({
  content: [{ type: 'text', text: inertJson(value) }],
  structuredContent: value,
});

const ASK_FOR_PRIVATE = 'Only the user can allow that, by starting "dowser mcp" with --allow-private.';
const NEXT_STEPS: Partial<Record<Reason, string>> = {
  'private-address': ASK_FOR_PRIVATE,
  robots: 'Use another source. Only the user can override this, by starting "dowser mcp" with --ignore-robots.',
  blocked: 'The site turns this crawler away. Use another source.',
  'http-error': 'Check the address; if the server is at fault, try again later.',
  'soft-404': 'Check the address.',
  network: 'Check the address, or try again later.',
  'too-large': 'Look for a smaller page with the same content.',
};

function nextStep(error: unknown): string {
  if (error instanceof PageError) return NEXT_STEPS[error.reason] ?? 'Call debug_page to see what went wrong.';
  if (error instanceof PrivateAddressError) return ASK_FOR_PRIVATE;
  if (error instanceof NotFoundError) return 'list_crawls gives the ids.';
  if (error instanceof ConflictError) return 'crawl_status says what it is doing.';
  if (error instanceof UsageError) return 'Correct the arguments and call again.';
  return 'Try once more, and tell the user if it fails again.';
}

function failure(error: unknown): CallToolResult {
  const cause = error instanceof UsageError || error instanceof CrawlError ? error.message : causeOf(error);
  return { isError: true, content: [{ type: 'text', text: `${cause}\n${nextStep(error)}` }] };
}

/** Every tool answers through this function, so no control character of a page reaches the client. */
export async function answer(work: () => CallToolResult | Promise<CallToolResult>): Promise<CallToolResult> {
  return JSON.parse(inertJson(await Promise.resolve().then(work).catch(failure)));
}
