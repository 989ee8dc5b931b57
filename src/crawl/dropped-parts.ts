/** Applies a new `--drop` to the pages that were saved before it was given, so that search and exports agree on all. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { readHtml } from '../content/page.js';
import { analyseText } from '../pipeline/analyse-text.js';
import type { Store } from '../store/store.js';

/** If it is stopped, the next run does it again. */
export async function applyDrop(store: Store, drop: readonly string[], signal: AbortSignal): Promise<void> {
  const { db, meta, records, pages, learned } = store;
  if (isDeepStrictEqual(drop, meta.get('appliedDrop') ?? [])) return;
  for (const id of records.ids()) {
    await nextTurn();
    if (signal.aborted) return;
    const record = records.byId(id);
    if (!record?.html) continue;
    const url = record.finalUrl ?? record.url;
    const { content } = readHtml({ html: record.html, url, encoding: 'utf-8' }, { fields: {}, drop });
    if (content.mainText === record.mainText) continue;
    const settings = { boilerplate: learned.hostLines.get(new URL(url).host)?.boilerplate ?? [] };
    const { summary, keywords, terms, tokens } = await analyseText({ url, content, settings });
    const details = { summary, headings: content.headings, ...(!content.keywords.length && { keywords }) };
    db.transaction(() => pages.revise(id, { ...content, text: record.text ?? '', details, terms, tokens }));
  }
  meta.set({ appliedDrop: [...drop] });
}
