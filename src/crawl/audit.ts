/** The last step of a run with `--audit`. Each answer is stored as it comes, so `resume` asks only for the rest. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Options } from '../config/options.js';
import { otherMediaIn } from '../extract/media.js';
import type { Notice, PageRecord } from '../model.js';
import { LinkChecks, MediaChecks } from '../store/link-checks.js';
import type { Store } from '../store/store.js';
import { LinkChecker, type LinkCheckerParts } from './link-checker.js';

interface AuditParts extends LinkCheckerParts {
  readonly store: Pick<Store, 'db' | 'records'>;
  notice(notice: Notice): void;
}

/** Each with the id of a page that names it. */
async function mediaDue({ store: { db, records }, signal }: AuditParts): Promise<Map<string, number>> {
  const checks = new MediaChecks(db);
  const due = new Map<string, number>();
  for (const id of records.ids()) {
    if (signal.aborted) break;
    const { html, url, finalUrl = url } = records.byId(id) as PageRecord;
    for (const each of html ? otherMediaIn(html, finalUrl) : []) if (checks.isDue(each)) due.set(each, id);
    await nextTurn();
  }
  return due;
}

export async function checkLinksAndMedia(parts: AuditParts, options: Options): Promise<void> {
  const { store, clock, signal, notice } = parts;
  const [linkChecks, mediaChecks] = [new LinkChecks(store.db), new MediaChecks(store.db)];
  const [links, media] = [linkChecks.due(), await mediaDue(parts)];
  const [url = ''] = options.seeds;
  if (links.length) notice({ url, message: `checking its outside links (${links.length})` });
  if (media.size) notice({ url, message: `checking its other pictures and recordings (${media.size})` });
  const checker = new LinkChecker(parts, options);
  await Promise.all([
    ...links.map(async (link) => {
      const check = await checker.check(link);
      if (!signal.aborted) linkChecks.set(link.id, check, clock.now());
    }),
    ...[...media].map(async ([url, parentId]) => {
      const check = await checker.check({ id: 0, url, finalUrl: url, parentId });
      if (!signal.aborted) mediaChecks.set(url, check, clock.now());
    }),
  ]);
}
