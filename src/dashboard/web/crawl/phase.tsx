/** What a crawl is called, and what it is doing. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { State } from '../../../model.js';
import type { CrawlSummary, Phase } from '../../../workspace/workspace.js';
import { crawlPath } from '../api.js';
import { counted, number, siteName } from '../format.js';
import { Problem } from '../parts/notes.js';

/** Each phase borrows the colour of a URL's state. */
const PHASES: Readonly<Record<Phase, readonly [name: string, colour: State]>> = {
  queued: ['Queued', 'waiting'],
  running: ['Running', 'processing'],
  pausing: ['Pausing', 'waiting'],
  paused: ['Paused', 'waiting'],
  stopping: ['Stopping', 'discarded'],
  interrupted: ['Stopped', 'discarded'],
  complete: ['Complete', 'done'],
  'max-pages': ['Page budget spent', 'done'],
  'time-limit': ['Time limit reached', 'done'],
  error: ['Failed', 'failed'],
  killed: ['Crashed', 'failed'],
};

export const isUnderWay = ({ phase }: CrawlSummary): boolean =>
  ['queued', 'running', 'pausing', 'stopping'].includes(phase);

export const crawlName = ({ id, seeds: [seed], seedCount }: CrawlSummary): string =>
  seed ? siteName(seed) + (seedCount > 1 ? ` and ${number(seedCount - 1)} more` : '') : id;

export function PhaseBadge({
  crawl: { phase, queuePosition, isRecrawling, error, outages },
}: {
  crawl: CrawlSummary;
}): ReactNode {
  const isWaiting = phase === 'running' && outages.length > 0;
  const [name, colour] = isWaiting ? ['Site out of reach', 'waiting'] : PHASES[phase];
  return (
    <span className={`badge ${colour}`} title={error}>
      {phase === 'running' && isRecrawling && !isWaiting ? 'Recrawling' : name}
      {queuePosition && ` · ${queuePosition}`}
    </span>
  );
}

export function OutageNote({ crawl: { phase, outages } }: { crawl: CrawlSummary }): ReactNode {
  const lines = outages.map(({ url, message }) => `${url} is out of reach: ${message}.`);
  const message = `The crawl is waiting, and has lost nothing. ${lines.join(' ')}`;
  return phase === 'running' && lines.length > 0 && <Problem error={{ message }} />;
}

export function RecrawlNote({ crawl }: { crawl: CrawlSummary }): ReactNode {
  const { id, isRecrawling, saved, states } = crawl;
  if (!isRecrawling) return null;
  return (
    <p className="note">
      {isUnderWay(crawl) ? 'A recrawl is under way.' : 'A recrawl is unfinished; Resume goes on with it.'} Of{' '}
      {counted(saved, 'saved page')},{' '}
      <Link to={crawlPath(id, 'changes')}>{number(saved - states.done)} not checked yet</Link>{' '}
      {saved - states.done === 1 ? 'is kept as it was' : 'are kept as they were'}.
    </p>
  );
}

export function PhaseNote({ crawl: { phase, error, waitsFor, isExternal } }: { crawl: CrawlSummary }): ReactNode {
  if (phase === 'killed')
    return (
      <Problem
        error={{ message: `${error ?? 'its process ended unexpectedly'}. What was saved is safe; resume to go on.` }}
      />
    );
  if (phase === 'error' && error) return <Problem error={{ message: error }} />;
  if (isExternal) return <p className="note">Another process runs this crawl. Stop it where it was started.</p>;
  if (phase !== 'queued') return null;
  return (
    <p className="note">
      {waitsFor ? (
        <>
          Waiting for <Link to={crawlPath(waitsFor)}>{waitsFor}</Link>, which another process runs on the same host.
        </>
      ) : (
        'Waiting for a running crawl to end or be paused.'
      )}
    </p>
  );
}
