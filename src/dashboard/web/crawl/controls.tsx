/** The buttons that steer a crawl. */
import { type ReactNode, useEffect } from 'react';
import { Link } from 'react-router';
import type { FailureChoice } from '../../../store/failures.js';
import type { CrawlSummary, Phase } from '../../../workspace/workspace.js';
import { crawlPath, post, useAction } from '../api.js';
import { sentence } from '../format.js';
import { Button } from '../parts/button.js';
import { Problem } from '../parts/notes.js';
import { useCrawl } from './context.js';
import { DeleteButton } from './delete-button.js';

type ActionName = 'pause' | 'resume' | 'stop' | 'recrawl';

const ACTIONS: Readonly<Record<Phase, readonly ActionName[]>> = {
  queued: ['pause', 'stop'],
  running: ['pause', 'stop'],
  pausing: ['resume', 'stop'],
  paused: ['resume', 'stop'],
  stopping: ['resume'],
  interrupted: ['resume', 'recrawl'],
  complete: ['recrawl'],
  'max-pages': ['recrawl'],
  'time-limit': ['resume', 'recrawl'],
  error: ['resume', 'recrawl'],
  killed: ['resume'],
};

/** The id of the form in Options. While it is on show, Resume goes on with what it holds. */
export const RESUME_FORM = 'resume-form';

/** Each button keeps its place in every phase, so that a click never lands on one that has just moved there. */
export function Controls({ crawl }: { crawl: CrawlSummary }): ReactNode {
  const { id, phase, isExternal, isRecrawling, saved } = crawl;
  const { run, isBusy, error, clearError } = useAction();
  useEffect(clearError, [phase]);
  if (isExternal) return null;
  const canRecrawl = !isRecrawling && (saved > 0 || phase !== 'error');
  const allowed = ACTIONS[phase].filter((name) => name !== 'recrawl' || canRecrawl);
  const press = (name: ActionName): void => {
    const form = name === 'resume' ? document.forms.namedItem(RESUME_FORM) : null;
    if (form) form.requestSubmit();
    else run(() => post(crawlPath(id, name)));
  };
  const button = (name: ActionName): ReactNode => (
    <Button isBusy={isBusy} isDisabled={!allowed.includes(name)} onPress={() => press(name)}>
      {sentence(name)}
    </Button>
  );
  return (
    <div className="controls">
      <div className="buttons">
        {phase === 'max-pages' ? (
          <Link className="button" to={crawlPath(id, 'options')}>
            Go further…
          </Link>
        ) : (
          button(allowed.includes('pause') ? 'pause' : 'resume')
        )}
        {button('stop')}
        {button('recrawl')}
        <DeleteButton crawl={crawl} />
      </div>
      <Problem error={error} />
    </div>
  );
}

export function RetryButton({ children, ...choice }: FailureChoice & { children: string }): ReactNode {
  const { id, isExternal } = useCrawl();
  const { run, isBusy, error } = useAction();
  if (isExternal) return null;
  return (
    <div className="controls">
      <Button isBusy={isBusy} onPress={() => run(() => post(crawlPath(id, 'retry'), choice))}>
        {children}
      </Button>
      <Problem error={error} />
    </div>
  );
}
