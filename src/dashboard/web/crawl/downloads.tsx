/** A download in each export format. */
import type { ReactNode } from 'react';
import type { ExportFormat } from '../../../export/formats.js';
import { crawlPath } from '../api.js';
import { counted } from '../format.js';
import { Empty } from '../parts/notes.js';
import { useViewState } from '../view-state.js';
import { useCrawl } from './context.js';

const FORMATS: Readonly<Record<ExportFormat, readonly [name: string, use: string]>> = {
  jsonl: ['JSON Lines', 'A record a line, with every field, the text and the rendered HTML.'],
  json: ['JSON', 'The same records, as one array.'],
  csv: ['CSV', 'A row a page, for a spreadsheet.'],
  markdown: ['Markdown', 'The main content of the pages, in one file.'],
  site: [
    'Offline copy',
    'A ZIP file of pages that open from disk. Styles and images need a crawl started with “Keep an offline copy”.',
  ],
  warc: ['WARC', 'The standard format of web archives.'],
  wacz: ['WACZ', 'A web archive with its index, ready to replay.'],
  graph: ['Graphviz', 'The links between the pages, in the DOT language.'],
  graphml: ['GraphML', 'The links between the pages, for graph tools.'],
  chunks: ['Chunks', 'Markdown in pieces of up to 500 tokens, a JSON line each, for retrieval.'],
  'llms-txt': ['llms.txt', 'An index of the pages, for language models.'],
};

export function Downloads(): ReactNode {
  const { id, states, saved } = useCrawl();
  const { query, change } = useViewState();
  const isAll = query.all === 'true';
  const known = Object.values(states).reduce((sum, count) => sum + count, 0);
  if (!saved)
    return (
      <Empty title="No page has been saved">
        {known > 0 && (
          <a className="button" download href={`/api${crawlPath(id, 'export', { format: 'csv', all: true })}`}>
            Download the {counted(known, 'known URL')}, with the reasons
          </a>
        )}
      </Empty>
    );
  return (
    <>
      <label className="row">
        <input
          type="checkbox"
          checked={isAll}
          onChange={({ target }) => change({ all: target.checked || undefined })}
        />
        Include all {counted(known, 'known URL')}, not only the {counted(saved, 'saved page')}
      </label>
      <div className="gallery">
        {Object.entries(FORMATS).map(([format, [name, use]]) => (
          <section key={format} className="card download">
            <h2>{name}</h2>
            <p className="faint">{use}</p>
            <a className="button" download href={`/api${crawlPath(id, 'export', { format, all: isAll || undefined })}`}>
              Download {name}
            </a>
          </section>
        ))}
      </div>
    </>
  );
}
