/** What a crawl lacks although it may have ended, and what would help. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Omission } from '../../../crawl/omissions.js';
import { crawlPath } from '../api.js';
import { number, readableUrl } from '../format.js';
import { LABELS, reworded } from '../labels.js';
import { Card } from '../parts/notes.js';
import { Foreign } from '../parts/text.js';
import { useCrawl } from './context.js';
import { CUT_SHORT } from './filters.js';

function Entry({ omission: { kind, count, label, example, advice } }: { omission: Omission }): ReactNode {
  const { id } = useCrawl();
  const lists: Partial<Record<Omission['kind'], string>> = {
    'cut-short': crawlPath(id, 'pages', { state: CUT_SHORT }),
    unchecked: crawlPath(id, 'changes'),
    robots: crawlPath(id, 'pages', { reason: 'robots' }),
  };
  const title = `${number(count)} ${label}`;
  return (
    <li className="wraps">
      <b>{lists[kind] ? <Link to={lists[kind]}>{title}</Link> : title}</b>
      <div className="faint">
        <Foreign text={`${readableUrl(example.url)}: ${reworded(example.message)}`} />
      </div>
      <p>{reworded(advice.replace("Each record's cutShort says why", 'Each page says why'))}.</p>
    </li>
  );
}

function SetAside(): ReactNode {
  const { id, setAside } = useCrawl();
  return (
    <li className="wraps">
      <b>
        <Link to={crawlPath(id, 'pages', { reason: 'low-yield' })}>Set aside, since a sample gave nothing new</Link>
      </b>
      {setAside.map(({ pattern, count }) => (
        <div key={pattern} className="faint">
          <Foreign text={`${number(count)} like ${readableUrl(pattern)}`} />
        </div>
      ))}
      <p>To visit them all, turn on “{LABELS.exhaustive}” in Options and resume.</p>
    </li>
  );
}

export function Omissions(): ReactNode {
  const { omissions, unmatched, setAside } = useCrawl();
  if (!omissions.length && !unmatched.length && !setAside.length) return null;
  return (
    <Card title="What is missing" flush>
      <ul className="entries">
        {omissions.map((omission) => (
          <Entry key={omission.kind} omission={omission} />
        ))}
        {setAside.length > 0 && <SetAside />}
        {unmatched.map((name) => (
          <li key={name} className="wraps">
            <b>Nothing matched</b> <Foreign text={reworded(name)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
