/** Every crawl in the storage folder. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { CrawlSummary } from '../../workspace/workspace.js';
import type { CrawlList } from '../api/crawls.js';
import { crawlPath, useApi } from './api.js';
import { Controls } from './crawl/controls.js';
import { crawlName, PhaseBadge } from './crawl/phase.js';
import { JOBS } from './form/jobs.js';
import { counted, dateTime, duration, number } from './format.js';
import { StateBar } from './parts/marks.js';
import { Empty, Loaded } from './parts/notes.js';
import { Table } from './parts/table.js';
import { Foreign } from './parts/text.js';

/** Crawls of one site are numbered from the oldest. `all` has the newest first. */
function nameAmong(crawl: CrawlSummary, all: readonly CrawlSummary[]): string {
  const alike = all.filter((each) => crawlName(each) === crawlName(crawl));
  return alike.length > 1 ? `${crawlName(crawl)} (${alike.length - alike.indexOf(crawl)})` : crawlName(crawl);
}

function CrawlRow({ crawl, name }: { crawl: CrawlSummary; name: string }): ReactNode {
  const { id, purpose, items, topic, states, saved, visited, maxPages, elapsedMs, createdAt } = crawl;
  return (
    <tr>
      <td className="wide">
        <Link className="strong clipped" to={crawlPath(id)}>
          {name}
        </Link>
        <div className="faint clipped">
          {JOBS[purpose].name} · {topic && <Foreign text={`“${topic}” · `} />}
          {id}
        </div>
        <div className="faint clipped">Started {dateTime(createdAt)}</div>
      </td>
      <td>
        <PhaseBadge crawl={crawl} />
      </td>
      <td className="progress">
        <StateBar states={states} />
        <span className="faint">
          {number(saved)} saved{items > 0 && `, ${counted(items, 'item')}`}
          {states.failed > 0 && `, ${number(states.failed)} failed`}
        </span>
        {maxPages && <div className="faint">{`${number(visited)} of ${counted(maxPages, 'visit')}`}</div>}
      </td>
      <td className="figure">{elapsedMs ? duration(elapsedMs) : ''}</td>
      <td className="actions">
        <Controls crawl={crawl} />
      </td>
    </tr>
  );
}

function countsOf({ crawls, maxRunning }: CrawlList): string {
  const running = crawls.filter(({ pid }) => pid).length;
  const queued = crawls.filter(({ phase }) => phase === 'queued').length;
  return `${counted(crawls.length, 'crawl')} · ${running} of ${maxRunning} running · ${queued} queued`;
}

export function Crawls(): ReactNode {
  const answer = useApi<CrawlList>('/crawls', { refreshInterval: 1000 });
  const start = (
    <Link className="button primary" to="/new">
      Start a crawl
    </Link>
  );
  return (
    <Loaded answer={answer}>
      {(list) => (
        <>
          <title>Crawls · Dowser</title>
          {list.crawls.length ? (
            <>
              <div className="heading">
                <div>
                  <h1>Crawls</h1>
                  <p className="faint">{countsOf(list)}</p>
                </div>
                {start}
              </div>
              <section className="card flush">
                <Table stacks label="Crawls" columns={['Site', 'Status', 'Pages', '#Time', '']}>
                  {list.crawls.map((crawl) => (
                    <CrawlRow key={crawl.id} crawl={crawl} name={nameAmong(crawl, list.crawls)} />
                  ))}
                </Table>
              </section>
            </>
          ) : (
            <Empty title="No crawls yet">
              <p>
                Those that you start here, or with “dowser crawl” into this storage folder, are listed on this page.
              </p>
              {start}
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}
