/** The limits that a URL may pass later, when a shorter path or a better link to it is found. Pure. */
import type { Options } from '../config/options.js';
import type { SkipReason } from '../model.js';
import type { UrlRow } from '../store/urls.js';

export type Thresholds = Pick<Options, 'depth' | 'tunnel' | 'minLinkScore'>;

export const tooDeep = (limit: number | undefined): SkipReason => ({
  reason: 'too-deep',
  message: `it is beyond --depth ${limit}`,
});

export function missedThreshold(
  { depth, tunnel, score }: Pick<UrlRow, 'depth' | 'tunnel' | 'score'>,
  limits: Thresholds,
): SkipReason | undefined {
  if (depth > (limits.depth ?? depth)) return tooDeep(limits.depth);
  if (tunnel > limits.tunnel) {
    return {
      reason: 'off-topic',
      message: `more off-topic pages in a row lead to it than --tunnel ${limits.tunnel} allows`,
    };
  }
  if (limits.minLinkScore > 0 && score < limits.minLinkScore) {
    return {
      reason: 'low-score',
      message: `its score of ${score.toFixed(3)} is under --min-link-score ${limits.minLinkScore}`,
    };
  }
  return undefined;
}
