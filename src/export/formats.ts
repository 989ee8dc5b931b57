/** The export formats. Each loads its own code when it is used. */
import { extractionOf, pageFieldNames } from '../config/extraction.js';
import { countedItems, itemColumns, responseRows } from './items.js';
import type { Selection } from './selection.js';

export const EXPORT_FORMATS = [
  'jsonl',
  'json',
  'csv',
  'markdown',
  'warc',
  'wacz',
  'graph',
  'graphml',
  'chunks',
  'llms-txt',
  'site',
] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export type Output = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export interface Format {
  /** The usual ending of a file's name, without the dot. */
  readonly extension: string;
  readonly mediaType: string;
  output(selection: Selection): Promise<Output>;
  /** Present if a path names a folder, unless it ends in `.gz`, or in `.zip` for a ZIP file. */
  writeFolder?(selection: Selection, dir: string): Promise<void>;
  /** It holds no text of pages, or holds them exactly as they were, so `content` and `drop` cannot apply. */
  readonly hasWholePages?: true;
}

function* rowsOf(selection: Selection): Generator<object> {
  if (selection.options.items) return yield* countedItems(selection);
  if (selection.options.responses) return yield* responseRows(selection);
  for (const { url } of selection.gone()) yield { url, deleted: true };
  yield* selection.records();
}

export const FORMATS: Readonly<Record<ExportFormat, Format>> = {
  jsonl: {
    extension: 'jsonl',
    mediaType: 'application/jsonl',
    output: async (selection) => (await import('./jsonl.js')).jsonl(rowsOf(selection)),
  },
  json: {
    extension: 'json',
    mediaType: 'application/json',
    output: async (selection) => (await import('./jsonl.js')).jsonArray(rowsOf(selection)),
  },
  csv: {
    extension: 'csv',
    mediaType: 'text/csv',
    async output(selection): Promise<Output> {
      if (selection.options.items)
        return (await import('./csv.js')).itemsCsv(countedItems(selection), itemColumns(selection));
      const fieldNames = pageFieldNames(extractionOf(selection.store.meta.get('options') ?? {}));
      return (await import('./csv.js')).csv(selection.records(), fieldNames);
    },
  },
  markdown: {
    extension: 'md',
    mediaType: 'text/markdown',
    output: async (selection) => (await import('./markdown.js')).markdown(selection),
    writeFolder: async (selection, dir) => (await import('./markdown.js')).writeMarkdownFolder(selection, dir),
  },
  warc: {
    extension: 'warc',
    mediaType: 'application/warc',
    output: async (selection) => (await import('./warc.js')).warc(selection),
    hasWholePages: true,
  },
  wacz: {
    extension: 'wacz',
    mediaType: 'application/wacz',
    output: async (selection) => (await import('./wacz.js')).wacz(selection),
    hasWholePages: true,
  },
  graph: {
    extension: 'dot',
    mediaType: 'text/vnd.graphviz',
    output: async (selection) => (await import('./graph.js')).dot(selection),
    hasWholePages: true,
  },
  graphml: {
    extension: 'graphml',
    mediaType: 'application/graphml+xml',
    output: async (selection) => (await import('./graph.js')).graphml(selection),
    hasWholePages: true,
  },
  chunks: {
    extension: 'chunks.jsonl',
    mediaType: 'application/jsonl',
    output: async (selection) => (await import('./chunks.js')).chunks(selection),
  },
  'llms-txt': {
    extension: 'llms.txt',
    mediaType: 'text/plain',
    output: async (selection) => (await import('./llms-txt.js')).llmsTxt(selection),
    writeFolder: async (selection, dir) => (await import('./llms-txt.js')).writeLlmsFolder(selection, dir),
  },
  site: {
    extension: 'site.zip',
    mediaType: 'application/zip',
    output: async (selection) => (await import('./site.js')).siteZip(selection),
    writeFolder: async (selection, dir) => (await import('./site.js')).writeSiteFolder(selection, dir),
    hasWholePages: true,
  },
};
