/** States and scores, at a glance. */
import type { ReactNode } from 'react';
import { type Reason, STATES, type State } from '../../../model.js';
import type { StateCounts } from '../../../store/crawl-stats.js';
import { number, percent } from '../format.js';

export const REASONS: Readonly<Record<Reason, string>> = {
  'out-of-scope': 'Outside the scope',
  excluded: 'Excluded by a pattern',
  'too-deep': 'Beyond the depth limit',
  robots: 'Refused by robots rules',
  'too-large': 'Over the size limit',
  'off-topic': 'Off the topic',
  'low-score': 'Link scored too low',
  'low-yield': 'Addresses like it gave nothing new',
  duplicate: 'Same as a saved page',
  trap: 'Part of an endless series',
  unsafe: 'Might change something',
  'private-address': 'At a private address',
  'http-error': 'The server answered with an error',
  'soft-404': 'A “not found” page in disguise',
  blocked: 'Blocked by the site',
  blank: 'The page stayed blank',
  timeout: 'Timed out',
  'redirect-loop': 'Redirected in a circle',
  network: 'The connection failed',
  crash: 'The browser crashed',
};

export function StateBadge({ state, reason }: { state: State; reason?: Reason }): ReactNode {
  return (
    <span className={`badge ${state}`} title={reason && `${state}: ${REASONS[reason]}`}>
      {reason ?? state}
    </span>
  );
}

export function StateBar({ states }: { states: StateCounts }): ReactNode {
  const label = STATES.map((state) => `${number(states[state])} ${state}`).join(', ');
  return (
    <div className="state-bar" role="img" aria-label={label} title={label}>
      {(['done', 'failed', 'discarded', 'processing', 'waiting'] as const).map(
        (state) => states[state] > 0 && <span key={state} className={state} style={{ flexGrow: states[state] }} />,
      )}
    </div>
  );
}

/** A figure from 0 to 1. */
export function Meter({ value }: { value?: number }): ReactNode {
  return (
    value !== undefined && (
      <span className="meter">
        <span className="track">
          <span style={{ width: percent(Math.max(0, Math.min(1, value))) }} />
        </span>
        {value.toFixed(2)}
      </span>
    )
  );
}
