/** All that `dowser explain` knows of a URL. */
import type { ReactNode } from 'react';
import type { State } from '../../../model.js';
import type { Explanation } from '../../../query/explanation.js';
import { filePath } from '../api.js';
import { PageLink, useCrawl } from '../crawl/context.js';
import { Evidence } from '../crawl/evidence.js';
import { counted, dateTime, duration, number, readableUrl } from '../format.js';
import { reworded } from '../labels.js';
import { Card, Facts } from '../parts/notes.js';
import { Foreign } from '../parts/text.js';

interface Props {
  readonly explanation: Explanation;
}

const FILE_NAMES = {
  file: 'Saved file',
  screenshot: 'Screenshot',
  mhtml: 'MHTML',
  trace: 'Trace',
  archive: 'Responses',
};

/** Any other outcome is the reason for which the attempt saved nothing. */
const OUTCOME_COLOURS: Readonly<Record<string, State>> = {
  saved: 'done',
  unchanged: 'done',
  redirect: 'discarded',
  'needs-browser': 'discarded',
};

function Source({ url, text, via }: { url: string; text?: string; via?: string }): ReactNode {
  return (
    <li>
      <PageLink url={url} />
      <div className="faint clipped">
        {via} {text && <Foreign text={`“${text}”`} />}
      </div>
    </li>
  );
}

export function Discovery({ explanation: { path, linkedFrom, inlinks } }: Props): ReactNode {
  return (
    <Card title="How it was found">
      <ol className="path">
        {path.map((step) => (
          <Source key={step.url} {...step} />
        ))}
      </ol>
      {inlinks > 1 && (
        <details>
          <summary>Linked from {counted(inlinks, 'page')}</summary>
          <ul className="path">
            {linkedFrom.map((source) => (
              <Source key={source.url} {...source} />
            ))}
          </ul>
          {inlinks > linkedFrom.length && <p className="faint">and {number(inlinks - linkedFrom.length)} more</p>}
        </details>
      )}
    </Card>
  );
}

export function Files({ explanation: { evidence, pdf, changes } }: Props): ReactNode {
  const { id } = useCrawl();
  const link = (path: string): ReactNode => (
    <a className="clipped" href={filePath(id, path)} download title={path}>
      {path.split('/').at(-1)}
    </a>
  );
  const facts = [
    ...Object.entries(evidence).map(([kind, path]) => [FILE_NAMES[kind as keyof typeof FILE_NAMES], link(path)]),
    ...(pdf ? [['PDF', link(pdf)]] : []),
    ...changes.map(({ recrawl, kind, earlier }) => [
      `Recrawl ${recrawl}`,
      earlier?.files[0] ? (
        <>
          {kind}; it was {link(earlier.files[0])}
        </>
      ) : (
        kind
      ),
    ]),
  ];
  return (
    facts.length > 0 && (
      <Card title="Files">
        <Facts facts={Object.fromEntries(facts)} />
      </Card>
    )
  );
}

export function Attempts({ explanation }: Props): ReactNode {
  if (!explanation.attempts.length) return <p className="nothing">This URL has not been requested.</p>;
  return (
    <ol className="entries">
      {explanation.attempts.map(({ at, ms, url, fetchedBy, outcome, status, message, screenshot, diagnostics }) => {
        const facts = [dateTime(at, 'medium'), status && `HTTP ${status}`, `by ${fetchedBy}`, duration(ms)];
        return (
          <li key={`${at} ${url}`}>
            <Evidence {...{ url, screenshot, diagnostics }}>
              <div className="wraps">
                <span
                  className={`badge ${OUTCOME_COLOURS[outcome] ?? (outcome === explanation.reason ? explanation.state : 'failed')}`}
                >
                  {outcome}
                </span>{' '}
                {message && <Foreign text={reworded(message)} />}
                <div className="faint">{facts.filter(Boolean).join(' · ')}</div>
                {url !== explanation.url && <div className="faint">at {readableUrl(url)}</div>}
              </div>
            </Evidence>
          </li>
        );
      })}
    </ol>
  );
}
