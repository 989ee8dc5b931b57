/** A crawl's yield against the number of its visits. */

import { onTopicFrom } from '../scoring/importance.js';
import { Overview } from '../store/overview.js';
import type { Store } from '../store/store.js';

/** Each figure is over all the visits so far. */
export interface HarvestPoint {
  readonly visits: number;
  readonly saved: number;
  /** Absent without a topic. */
  readonly harvestRate?: number;
}

const MOST_POINTS = 120;

export function harvestOf({ db, urls }: Store): HarvestPoint[] {
  const sum = { visits: 0, saved: 0, judged: 0, harvested: 0 };
  const overview = new Overview(db);
  const length = Math.ceil(urls.visitedCount() / MOST_POINTS) || 1;
  return overview.stretches(length, onTopicFrom(overview.options().minRelevance)).map((stretch) => {
    for (const key of Object.keys(sum) as (keyof typeof sum)[]) sum[key] += stretch[key];
    return { visits: sum.visits, saved: sum.saved, harvestRate: sum.judged ? sum.harvested / sum.judged : undefined };
  });
}
