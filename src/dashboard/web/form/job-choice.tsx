import type { ReactNode } from 'react';
import type { Purpose } from '../../../workspace/folders.js';
import { JOBS } from './jobs.js';

export function JobChoice({ chosen, choose }: { chosen: Purpose; choose(job: Purpose): void }): ReactNode {
  return (
    <div className="jobs" role="radiogroup" aria-label="What to do">
      {Object.entries(JOBS).map(([key, { name, about }]) => (
        <label key={key} className="card job">
          <input type="radio" name="job" checked={key === chosen} onChange={() => choose(key as Purpose)} />
          <b>{name}</b>
          <span className="faint">{about}</span>
        </label>
      ))}
    </div>
  );
}
