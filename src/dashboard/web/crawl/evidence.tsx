/** What the browser saw during one attempt. */
import type { ReactNode } from 'react';
import type { Diagnostics } from '../../../model.js';
import { filePath } from '../api.js';
import { readableUrl } from '../format.js';
import { languageOf } from '../parts/text.js';
import { useCrawl } from './context.js';

function Lines({ title, lines = [] }: { title: string; lines?: readonly string[] }): ReactNode {
  const text = lines.join('\n');
  return (
    text && (
      <div>
        <h3>{title}</h3>
        <pre className="lines" lang={languageOf(text)}>
          {text}
        </pre>
      </div>
    )
  );
}

interface EvidenceProps {
  readonly url: string;
  readonly screenshot?: string;
  readonly diagnostics?: Diagnostics;
  /** What heads it. */
  readonly children: ReactNode;
}

export function Evidence({ url, screenshot, diagnostics, children }: EvidenceProps): ReactNode {
  const { id } = useCrawl();
  return (
    <div className="evidence">
      {screenshot && (
        <a href={filePath(id, screenshot)} target="_blank" rel="noreferrer">
          <img
            className="thumbnail"
            src={filePath(id, screenshot)}
            alt={`Screenshot of ${readableUrl(url)}`}
            loading="lazy"
          />
        </a>
      )}
      <div>
        {children}
        <Lines title="Console" lines={diagnostics?.console.map(({ level, text }) => `${level}: ${text}`)} />
        <Lines
          title="Failed requests"
          lines={diagnostics?.failedRequests.map((each) => `${readableUrl(each.url)}: ${each.error}`)}
        />
        <Lines title="Waited for" lines={diagnostics?.waitedFor} />
      </div>
    </div>
  );
}
