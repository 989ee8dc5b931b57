/** A crawl's heading and tabs. It alone polls: the views within follow its clock. */
import type { ReactNode } from 'react';
import { NavLink, Outlet, useLocation, useParams } from 'react-router';
import type { CrawlDetail } from '../../api/crawls.js';
import { crawlPath, useApi } from '../api.js';
import { JOBS } from '../form/jobs.js';
import { dateTime, number } from '../format.js';
import { Loaded } from '../parts/notes.js';
import { Foreign } from '../parts/text.js';
import { Controls } from './controls.js';
import { crawlName, isUnderWay, OutageNote, PhaseBadge, PhaseNote, RecrawlNote } from './phase.js';

const TABS = {
  '': 'Overview',
  pages: 'Pages',
  items: 'Items',
  gallery: 'Gallery',
  map: 'Map',
  failures: 'Failures',
  problems: 'Problems',
  changes: 'Changes',
  export: 'Export',
  options: 'Options',
};

/** A large crawl costs more to count, so it is asked less often. An idle one is watched too: a command may resume it. */
function refreshInterval(crawl?: CrawlDetail): number {
  const known = Object.values(crawl?.states ?? {}).reduce((sum, count) => sum + count, 0);
  return (crawl && !isUnderWay(crawl) ? 3000 : 700) + Math.floor(known / 10_000) * 100;
}

export function CrawlFrame(): ReactNode {
  const { id = '' } = useParams();
  const shown = useLocation().pathname.split('/')[3] ?? '';
  const answer = useApi<CrawlDetail>(crawlPath(id));
  // Given as a function, a new interval would begin only when the old one had run out.
  useApi(crawlPath(id), { refreshInterval: refreshInterval(answer.data) });
  return (
    <Loaded key={id} answer={answer}>
      {(crawl) => (
        <>
          <title>{`${TABS[shown as keyof typeof TABS] ?? 'Page'} · ${crawlName(crawl)} · Dowser`}</title>
          <div className="heading">
            <div>
              <div className="row">
                <h1 className="clipped">{crawlName(crawl)}</h1>
                <span role="status" aria-label="Status">
                  <PhaseBadge crawl={crawl} />
                </span>
              </div>
              <p className="faint">
                {JOBS[crawl.purpose].name} · {crawl.topic && <Foreign text={`Looking for “${crawl.topic}” · `} />}
                Started {dateTime(crawl.createdAt)}
              </p>
            </div>
            <Controls crawl={crawl} />
          </div>
          <PhaseNote crawl={crawl} />
          <OutageNote crawl={crawl} />
          <RecrawlNote crawl={crawl} />
          <nav className="tabs" aria-label="Views of the crawl">
            {Object.entries(TABS)
              .filter(([view]) => view !== 'items' || crawl.items > 0 || crawl.purpose === 'table' || shown === view)
              .map(([view, name]) => (
                <NavLink
                  key={view}
                  to={crawlPath(id, view)}
                  end
                  className={shown === 'page' && view === 'pages' ? 'active' : undefined}
                >
                  {name}
                  {view === 'failures' && crawl.states.failed > 0 && (
                    <span className="count">{number(crawl.states.failed)}</span>
                  )}
                </NavLink>
              ))}
          </nav>
          <Outlet context={crawl} />
        </>
      )}
    </Loaded>
  );
}
