/** The crawl that a view belongs to. */
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useOutletContext } from 'react-router';
import type { CrawlDetail } from '../../api/crawls.js';
import { type Answer, crawlPath, type Query, useApi } from '../api.js';
import { readableUrl, shortUrl } from '../format.js';
import { Foreign } from '../parts/text.js';

export const useCrawl = (): CrawlDetail => useOutletContext();

/** Data of the crawl. It is loaded again when the crawl has moved on: while it runs, at most once in `everyMs`. */
export function useCrawlData<T>(route: string, query?: Query, everyMs = 1000): Answer<T> {
  const { id, phase, elapsedMs } = useCrawl();
  const answer = useApi<T>(crawlPath(id, route, query), { keepPreviousData: true });
  const moment = `${phase} ${phase === 'running' ? Math.floor(elapsedMs / everyMs) : elapsedMs}`;
  const loadedAt = useRef(moment);
  useEffect(() => {
    if (loadedAt.current !== moment) void answer.mutate();
    loadedAt.current = moment;
  }, [moment, answer.mutate]);
  return answer;
}

interface Named {
  readonly url: string;
  readonly title?: string;
  readonly language?: string;
  /** The address at which its redirects ended, if that is to be shown in place of `url`. */
  readonly shownUrl?: string;
  /** The words to mark in the page. */
  readonly q?: string;
}

/** Leads to what the crawl knows of a URL, never to the site itself. */
export function PageLink({ url, title, language, shownUrl = url, q }: Named): ReactNode {
  const { id, seeds } = useCrawl();
  return (
    <Link
      className={title ? 'strong clipped' : 'clipped'}
      to={crawlPath(id, 'page', { url, q })}
      title={readableUrl(url)}
    >
      <Foreign text={title || shortUrl(shownUrl, seeds[0])} language={language} />
    </Link>
  );
}

/** A page's title over its address. */
export function PageName({ url, title, language, shownUrl = url, q }: Named): ReactNode {
  const { seeds } = useCrawl();
  return (
    <>
      <PageLink {...{ url, title, language, shownUrl, q }} />
      {title && (
        <div className="faint clipped">
          <Foreign text={shortUrl(shownUrl, seeds[0])} />
        </div>
      )}
    </>
  );
}
