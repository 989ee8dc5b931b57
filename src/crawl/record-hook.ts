/** Shows the user's `onRecord` each page that is about to be saved. */

import type { HandlerOutput, RecordHandler } from '../config/handler.js';
import { within } from '../fetch/deadline.js';
import { contextOf, hookError } from '../fetch/steps/hook-context.js';
import type { PageRecord } from '../model.js';
import type { VisitDecision } from '../pipeline/decision.js';
import type { HookEnding } from '../pipeline/pipeline.js';
import { withoutNulls } from '../store/attempts.js';
import type { Store } from '../store/store.js';
import { addressOf } from '../store/urls.js';

/** The record as it will be stored, with the paths that its files will have. */
function recordOf({ urls }: Store, { row, seen, saved, page }: VisitDecision): PageRecord {
  const { url, depth, score } = row;
  const { finalUrl, status, contentType, fetchedAt, fetchedBy, relevance, screenshot, trace } = seen ?? {};
  const { kind, title, text, mainText, details, responses, file } = saved ?? {};
  return withoutNulls({
    ...{ url, finalUrl, state: 'done', status, contentType, fetchedAt: fetchedAt && new Date(fetchedAt).toISOString() },
    ...{ fetchedBy, depth, parent: urls.parentOf(row)?.url, score, relevance, kind, title, ...details },
    ...{ text, mainText, responses, file, screenshot, trace },
    html: page?.capture.kind === 'page' ? page.capture.html : undefined,
  });
}

export async function runRecordHook(
  onRecord: RecordHandler,
  decision: VisitDecision,
  { store, timeout }: { readonly store: Store; readonly timeout: number },
): Promise<HookEnding> {
  const { row } = decision;
  const { withMarkdown } = await import('../export/lazy-markdown.js');
  const record = withMarkdown(recordOf(store, decision), store.db);
  const output: HandlerOutput = { items: [], enqueued: [] };
  const visit = { url: addressOf(row), depth: row.depth, data: row.data ?? undefined };
  const context = contextOf(visit, () => record.finalUrl ?? visit.url, output);
  try {
    const answer = await within(timeout, (async (): Promise<unknown> => onRecord(record, context))());
    return { hooked: { ...output, isRefused: answer === false } };
  } catch (error) {
    const { reason, message } = hookError('onRecord', error);
    return { failure: { kind: 'fail', reason, message, retryable: true } };
  }
}
