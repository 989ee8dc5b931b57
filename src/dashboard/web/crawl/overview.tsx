/** A crawl as it runs. */
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { FrontierEntry } from '../../../store/overview.js';
import type { LogLine } from '../../log-tail.js';
import { crawlPath } from '../api.js';
import { clockTime, duration, number, rate } from '../format.js';
import { reworded } from '../labels.js';
import { Meter, REASONS, StateBadge } from '../parts/marks.js';
import { Card, Loaded } from '../parts/notes.js';
import { Table } from '../parts/table.js';
import { Foreign } from '../parts/text.js';
import { PageLink, useCrawl, useCrawlData } from './context.js';
import { Figures } from './figures.js';
import { Glossary } from './glossary.js';
import { HarvestChart } from './harvest-chart.js';
import { Omissions } from './omissions.js';

function Frontier(): ReactNode {
  const rows = ({ urls }: { urls: FrontierEntry[] }): ReactNode =>
    urls.length ? (
      <Table label="Frontier" columns={['URL', '#Depth', '#Score']}>
        {urls.map(({ url, depth, score }) => (
          <tr key={url}>
            <td className="wide">
              <PageLink url={url} />
            </td>
            <td className="figure">{depth}</td>
            <td className="figure">
              <Meter value={score} />
            </td>
          </tr>
        ))}
      </Table>
    ) : (
      <p className="nothing">No URL is waiting for its first visit.</p>
    );
  return (
    <Card title="Next in the frontier" flush>
      <Loaded answer={useCrawlData<{ urls: FrontierEntry[] }>('frontier', { limit: 7 })}>{rows}</Loaded>
    </Card>
  );
}

function Hosts(): ReactNode {
  const { hosts } = useCrawl();
  return (
    <Card title="Hosts" flush>
      {hosts.length ? (
        <Table label="Hosts" columns={['Host', '#Delay', '#Waiting', '#Done', '#Failed']}>
          {hosts.map(({ host, delayMs, waiting, done, failed }) => (
            <tr key={host}>
              <td className="wide clipped">{host}</td>
              <td className="figure">{duration(delayMs ?? 0)}</td>
              <td className="figure">{number(waiting)}</td>
              <td className="figure">{number(done)}</td>
              <td className="figure">{number(failed)}</td>
            </tr>
          ))}
        </Table>
      ) : (
        <p className="nothing">No host has been reached.</p>
      )}
    </Card>
  );
}

function Workers(): ReactNode {
  const { workers, phase } = useCrawl();
  if (!workers.length) return null;
  return (
    <Card title="Workers" flush>
      <Table label="Workers" columns={['Worker', '#At once', '#Pages', '#A second']}>
        {workers.map(({ name, isConnected, concurrency, pages, pagesPerSecond }) => (
          <tr key={name}>
            <td className="wide clipped">
              {name} {phase === 'running' && !isConnected && <span className="badge failed">gone</span>}
            </td>
            <td className="figure">{concurrency}</td>
            <td className="figure">{number(pages)}</td>
            <td className="figure">{rate(pagesPerSecond)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Reasons(): ReactNode {
  const { id, reasons } = useCrawl();
  if (!reasons.length) return null;
  return (
    <Card title="Not saved" flush>
      <Table label="Reasons" columns={['Why', 'Reason', '#URLs']}>
        {reasons.map(({ state, reason, count }) => (
          <tr key={`${state} ${reason}`}>
            <td className="wide wraps">
              <Link
                to={
                  state === 'failed' ? crawlPath(id, 'failures', { reason }) : crawlPath(id, 'pages', { state, reason })
                }
              >
                {REASONS[reason]}
              </Link>
            </td>
            <td>
              <StateBadge state={state} reason={reason} />
            </td>
            <td className="figure">{number(count)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function LogRow({ line: { time, url, state, reason, message, ms } }: { line: LogLine }): ReactNode {
  return (
    <tr>
      <td className="faint">{clockTime(time)}</td>
      <td>{state ? <StateBadge state={state} reason={reason} /> : <span className="badge waiting">notice</span>}</td>
      <td className="wide">
        {state && url && <PageLink url={url} />}
        {message && (
          <div className="faint wraps">
            <Foreign text={reworded(state || !url ? message : `${url}: ${message}`)} />
          </div>
        )}
      </td>
      <td className="figure faint">{ms !== undefined && duration(ms)}</td>
    </tr>
  );
}

function Log(): ReactNode {
  const rows = ({ lines }: { lines: LogLine[] }): ReactNode =>
    lines.length ? (
      <div className="log">
        <Table stacks label="Log" columns={['Time', 'Outcome', 'URL', '#Took']}>
          {lines.map((line) => (
            <LogRow key={JSON.stringify(line)} line={line} />
          ))}
        </Table>
      </div>
    ) : (
      <p className="nothing">Nothing has happened yet.</p>
    );
  return (
    <Card title="Log" aside="Newest first" flush>
      <Loaded answer={useCrawlData<{ lines: LogLine[] }>('log', { limit: 50 })}>{rows}</Loaded>
    </Card>
  );
}

export function Overview(): ReactNode {
  return (
    <>
      <Figures />
      <Glossary />
      <Omissions />
      <div className="columns even">
        <HarvestChart />
        <Frontier />
      </div>
      <div className="columns">
        <Log />
        <div className="stack">
          <Hosts />
          <Workers />
          <Reasons />
        </div>
      </div>
    </>
  );
}
