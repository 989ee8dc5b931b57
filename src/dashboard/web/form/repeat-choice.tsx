import type { ReactNode } from 'react';
import { crawlPath, post } from '../api.js';
import { duration } from '../format.js';

const INTERVALS: Readonly<Record<string, string>> = {
  3600000: 'Every hour',
  21600000: 'Every 6 hours',
  86400000: 'Every day',
  604800000: 'Every week',
};

/** `everyMs` is empty for no schedule. */
export function RepeatChoice({ everyMs, choose }: { everyMs: string; choose(everyMs: string): void }): ReactNode {
  const choices = { ...(everyMs && { [everyMs]: `Every ${duration(Number(everyMs))}` }), ...INTERVALS };
  return (
    <div className="field">
      <label htmlFor="repeat">Check again</label>
      <select
        id="repeat"
        aria-describedby="repeat-help"
        value={everyMs}
        onChange={({ target }) => choose(target.value)}
      >
        <option value="">Only when I ask</option>
        {Object.entries(choices).map(([ms, name]) => (
          <option key={ms} value={ms}>
            {name}
          </option>
        ))}
      </select>
      <small id="repeat-help" className="faint">
        A schedule runs only while the dashboard does
      </small>
    </div>
  );
}

export const setRepeat = (id: string, everyMs: string): Promise<unknown> =>
  post(crawlPath(id, 'repeat'), everyMs ? { every: Number(everyMs) } : {});
