/** One URL: what was saved of it, and why it came to its state. */
import { type ReactNode, useLayoutEffect } from 'react';
import type { FieldValue } from '../../../model.js';
import type { PageDetail } from '../../api/pages.js';
import { PageLink, useCrawlData } from '../crawl/context.js';
import { RetryButton } from '../crawl/controls.js';
import { MEANINGS } from '../crawl/glossary.js';
import { dateTime, readableUrl, sentence } from '../format.js';
import { reworded } from '../labels.js';
import { Meter, StateBadge } from '../parts/marks.js';
import { Card, Facts, Loaded } from '../parts/notes.js';
import { Foreign } from '../parts/text.js';
import { useViewState } from '../view-state.js';
import { Content } from './content.js';
import { Discovery, Files } from './explanation.js';
import { Score } from './score.js';

function Verdict({ page: { record, explanation } }: { page: PageDetail }): ReactNode {
  const { state, message, summary, language } = record;
  if (summary)
    return (
      <p className="summary">
        <Foreign text={summary} language={language} />
      </p>
    );
  if (explanation.stoppedBy)
    return <p className="note">The crawl stopped before this URL’s turn ({explanation.stoppedBy}).</p>;
  return (
    message && (
      <p className={state === 'failed' ? 'note bad' : 'note'}>
        <Foreign text={sentence(reworded(message))} />
      </p>
    )
  );
}

function About({ record }: Pick<PageDetail, 'record'>): ReactNode {
  const { url, finalUrl = url, duplicateOf, relevance, fetchedAt, fetchedBy, language } = record;
  const words = (text?: FieldValue): ReactNode =>
    String(text ?? '') ? <Foreign text={[text].flat().join(', ')} language={language} /> : undefined;
  const fields = Object.entries(record.fields ?? {}).map(([name, value]) => [`“${name}”`, words(value) ?? 'not found']);
  const facts = {
    Relevance: relevance !== undefined && (
      <>
        <Meter value={relevance} />
        <div className="faint">{MEANINGS.Relevance}</div>
      </>
    ),
    'Led to': finalUrl !== url && words(readableUrl(finalUrl)),
    'Same as': duplicateOf && <PageLink url={duplicateOf} />,
    Answer: [record.status, record.contentType].filter(Boolean).join(' · '),
    Fetched: fetchedAt && `${dateTime(fetchedAt)}, by ${fetchedBy}`,
    'Cut short': record.cutShort && reworded(record.cutShort),
    Depth: record.depth,
    Language: language,
    Description: words(record.description),
    Keywords: words(record.keywords),
    ...Object.fromEntries(fields),
  };
  return (
    <Card title="About">
      <Facts facts={facts} />
    </Card>
  );
}

function Found({ page }: { page: PageDetail }): ReactNode {
  const { record, explanation } = page;
  const { url, language, state } = record;
  const title = page.name;
  useLayoutEffect(() => void scrollTo(0, 0), [url]);
  return (
    <>
      <div className="heading">
        <div>
          <div className="row">
            <h2 className="page-title clipped">
              <Foreign text={title || readableUrl(url)} language={language} />
            </h2>
            <StateBadge {...record} />
          </div>
          <a className="clipped" href={url} target="_blank" rel="noreferrer" title="Open the live page">
            <Foreign text={title ? readableUrl(url) : 'Open the live page'} /> ↗
          </a>
        </div>
        {state === 'failed' && <RetryButton url={url}>Retry</RetryButton>}
      </div>
      <Verdict page={page} />
      <div className="columns narrow-side">
        <Content page={page} />
        <div className="stack">
          <About record={record} />
          <Discovery explanation={explanation} />
          <Score explanation={explanation} />
          <Files explanation={explanation} />
        </div>
      </div>
    </>
  );
}

export function Page(): ReactNode {
  const { url, q } = useViewState().query;
  return <Loaded answer={useCrawlData<PageDetail>('page', { url, q }, 5000)}>{(page) => <Found page={page} />}</Loaded>;
}
