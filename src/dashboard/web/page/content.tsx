/** What was saved of a page, a tab at a time. */
import type { ReactNode } from 'react';
import { useEffect, useRef, useState } from 'react';
import { Link } from 'react-router';
import type { FoundWords } from '../../../query/search/snippet.js';
import type { LinkRow } from '../../../store/listing.js';
import type { PageDetail } from '../../api/pages.js';
import { filePath } from '../api.js';
import { PageLink, useCrawl } from '../crawl/context.js';
import { number, sentence } from '../format.js';
import { Meter, StateBadge } from '../parts/marks.js';
import { Pager, Table, useOffset } from '../parts/table.js';
import { Foreign, Highlighted, languageOf } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { Attempts } from './explanation.js';
import { Snapshot } from './snapshot.js';

const LINKS_SHOWN = 50;

function Links({ links }: { links: readonly LinkRow[] }): ReactNode {
  const offset = useOffset();
  return (
    <>
      <Table label="Links" columns={['Link', 'State', '#Score']}>
        {links.slice(offset, offset + LINKS_SHOWN).map((link) => (
          <tr key={link.url}>
            <td className="wide">
              <PageLink url={link.url} />
              <div className="faint clipped">
                <Foreign text={link.text} />
              </div>
            </td>
            <td>
              <StateBadge {...link} />
            </td>
            <td className="figure">
              <Meter value={link.score} />
            </td>
          </tr>
        ))}
      </Table>
      <Pager total={links.length} size={LINKS_SHOWN} />
    </>
  );
}

/** A screenshot ends at 16,384 pixels, or a few less on a dense screen. */
const CUT_OFF_PIXELS = 16_380;

function Screenshot({ src }: { src: string }): ReactNode {
  const [height, setHeight] = useState(0);
  return (
    <>
      <p className="aside faint">
        {height >= CUT_OFF_PIXELS &&
          'The page is taller than a screenshot can be, so this ends early. Snapshot and Text have all of it. '}
        <a href={src} target="_blank" rel="noreferrer">
          Open in full size
        </a>
      </p>
      <img
        className="screenshot"
        src={src}
        alt="The page as it was captured"
        onLoad={({ currentTarget }) => setHeight(currentTarget.naturalHeight)}
      />
    </>
  );
}

function PageText({ text, language, found }: { text: string; language?: string; found?: FoundWords }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const best = found?.highlights.findIndex(([, end]) => end > found.best) ?? -1;
  useEffect(() => void box.current?.querySelectorAll('mark')[best]?.scrollIntoView({ block: 'center' }), [text, best]);
  return (
    <div ref={box} className="prose" dir="auto" lang={languageOf(text, language)}>
      <Highlighted snippet={text} highlights={found?.highlights ?? []} language={language} />
    </div>
  );
}

export function Content({
  page: { record, hasSnapshot, screen, links, explanation, found },
}: {
  page: PageDetail;
}): ReactNode {
  const { id } = useCrawl();
  const { query, linkTo } = useViewState();
  const { screenshot, text, language } = record;
  const panels = Object.entries({
    screenshot: screenshot && <Screenshot src={filePath(id, screenshot)} />,
    snapshot: hasSnapshot && <Snapshot record={record} screen={screen} />,
    text: text && <PageText {...{ text, language, found }} />,
    links: links.length > 0 && <Links links={links} />,
    attempts: <Attempts explanation={explanation} />,
  }).filter(([, panel]) => panel);
  const counts: Record<string, number> = { links: links.length, attempts: explanation.attempts.length };
  const wanted = query.tab ?? (found ? 'text' : record.state === 'failed' ? 'attempts' : undefined);
  const [shown, panel] = panels.find(([name]) => name === wanted) ?? panels[0] ?? [];
  return (
    <section className="card flush">
      <nav className="tabs" aria-label="Views of the page">
        {panels.map(([name]) => (
          <Link
            key={name}
            replace
            to={linkTo({ tab: name })}
            className={name === shown ? 'active' : ''}
            aria-current={name === shown}
          >
            {sentence(name)}
            {name in counts && <span className="faint">{number(counts[name] ?? 0)}</span>}
          </Link>
        ))}
      </nav>
      {panel}
    </section>
  );
}
