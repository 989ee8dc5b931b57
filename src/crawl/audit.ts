/** The last step of a run with `--audit`. Each answer is stored as it comes, so `resume` asks only for the rest. */
import type { Options } from '../config/options.js';
import type { Notice } from '../model.js';
import { LinkChecks } from '../store/link-checks.js';
import type { Store } from '../store/store.js';
import { LinkChecker, type LinkCheckerParts } from './link-checker.js';

interface AuditParts extends LinkCheckerParts {
  readonly store: Pick<Store, 'db'>;
  notice(notice: Notice): void;
}

export async function checkOutsideLinks(parts: AuditParts, options: Options): Promise<void> {
  const { store, clock, signal, notice } = parts;
  const checks = new LinkChecks(store.db);
  const due = checks.due();
  if (due.length) notice({ url: options.seeds[0] ?? '', message: `checking its outside links (${due.length})` });
  const checker = new LinkChecker(parts, options);
  await Promise.all(
    due.map(async (link) => {
      const check = await checker.check(link);
      if (!signal.aborted) checks.set(link.id, check, clock.now());
    }),
  );
}
