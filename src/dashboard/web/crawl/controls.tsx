/** The buttons that steer a crawl. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { FailureChoice } from '../../../store/failures.js';
import type { CrawlSummary, Phase } from '../../../workspace/workspace.js';
import { crawlPath, post, useAction } from '../api.js';
import { sentence } from '../format.js';
import { Problem } from '../parts/notes.js';
import { useCrawl } from './context.js';

const ACTIONS: Readonly<Record<Phase, readonly ('pause' | 'resume' | 'stop' | 'recrawl')[]>> = {
  queued: ['pause', 'stop'],
  running: ['pause', 'stop'],
  pausing: ['resume', 'stop'],
  paused: ['resume', 'stop'],
  stopping: ['resume'],
  interrupted: ['resume', 'recrawl'],
  complete: ['recrawl'],
  'max-pages': ['recrawl'],
  'time-limit': ['resume', 'recrawl'],
  error: ['resume'],
  killed: ['resume'],
};

export function Controls({ crawl: { id, phase, isExternal } }: { crawl: CrawlSummary }): ReactNode {
  const { run, isBusy, error } = useAction();
  if (isExternal) return null;
  return (
    <div className="controls">
      <Problem error={error} />
      {phase === 'max-pages' && (
        <Link className="button" to={crawlPath(id, 'options')}>
          Go further…
        </Link>
      )}
      {ACTIONS[phase].map((action) => (
        // Pause and Resume are one button, so that it keeps the keyboard's focus.
        <button
          key={action.replace('resume', 'pause')}
          type="button"
          className="button"
          aria-busy={isBusy}
          onClick={() => run(() => post(crawlPath(id, action)))}
        >
          {sentence(action)}
        </button>
      ))}
    </div>
  );
}

export function RetryButton({ children, ...choice }: FailureChoice & { children: string }): ReactNode {
  const { id, isExternal } = useCrawl();
  const { run, isBusy, error } = useAction();
  if (isExternal) return null;
  return (
    <div className="controls">
      <Problem error={error} />
      <button
        type="button"
        className="button"
        aria-busy={isBusy}
        onClick={() => run(() => post(crawlPath(id, 'retry'), choice))}
      >
        {children}
      </button>
    </div>
  );
}
