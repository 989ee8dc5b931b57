/** A crawl's counts, and how much of each budget it has spent. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { STATES } from '../../../model.js';
import { crawlPath } from '../api.js';
import { counted, duration, number, rate, sentence } from '../format.js';
import { StateBar } from '../parts/marks.js';
import { useCrawl } from './context.js';
import { SAVED } from './filters.js';

function Budget({ name, spent, limit, text }: { name: string; spent: number; limit: number; text: string }): ReactNode {
  return (
    <label className="budget">
      <span>{name}</span>
      <progress value={spent} max={limit} />
      <span>{text}</span>
    </label>
  );
}

export function Figures(): ReactNode {
  const { id, states, saved, visited, maxPages, timeLimit, runMs, isRecrawling, pagesPerSecond, elapsedMs } =
    useCrawl();
  return (
    <section className="card stack" aria-label="Progress">
      <div className="figures">
        {isRecrawling && (
          <Link to={crawlPath(id, 'pages', { state: SAVED })}>
            <span>Saved</span> <b>{number(saved)}</b>
          </Link>
        )}
        {STATES.map((state) => (
          <Link key={state} className={state} to={crawlPath(id, 'pages', { state })}>
            <span className="dotted">{sentence(state)}</span> <b>{number(states[state])}</b>
          </Link>
        ))}
        <div>
          <span>Pages a second</span> <b>{rate(pagesPerSecond)}</b>
        </div>
        <div>
          <span>Elapsed</span> <b>{duration(elapsedMs)}</b>
        </div>
      </div>
      <StateBar states={states} />
      {maxPages && (
        <Budget
          name="Page budget"
          spent={visited}
          limit={maxPages}
          text={`${number(visited)} of ${counted(maxPages, 'visit')}`}
        />
      )}
      {timeLimit && runMs !== undefined && (
        <Budget
          name="Time limit"
          spent={runMs}
          limit={timeLimit}
          text={`${duration(runMs)} of ${duration(timeLimit)}`}
        />
      )}
    </section>
  );
}
