/** The export formats. Each loads its own code when it is used. */
import type { Selection } from './selection.js';

export const EXPORT_FORMATS = ['jsonl', 'csv', 'markdown', 'warc', 'wacz', 'graph', 'graphml'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export interface Format {
  /** The usual ending of a file's name, without the dot. */
  readonly extension: string;
  readonly mediaType: string;
  chunks(selection: Selection): Promise<Chunks>;
}

export const FORMATS: Readonly<Record<ExportFormat, Format>> = {
  jsonl: {
    extension: 'jsonl',
    mediaType: 'application/jsonl',
    chunks: async (selection) => (await import('./jsonl.js')).jsonl(selection.records()),
  },
  csv: {
    extension: 'csv',
    mediaType: 'text/csv',
    async chunks(selection): Promise<Chunks> {
      const fieldNames = Object.keys(selection.store.meta.get('options')?.extract ?? {});
      return (await import('./csv.js')).csv(selection.records(), fieldNames);
    },
  },
  markdown: {
    extension: 'md',
    mediaType: 'text/markdown',
    chunks: async (selection) => (await import('./markdown.js')).markdown(selection),
  },
  warc: {
    extension: 'warc',
    mediaType: 'application/warc',
    chunks: async (selection) => (await import('./warc.js')).warc(selection),
  },
  wacz: {
    extension: 'wacz',
    mediaType: 'application/wacz',
    chunks: async (selection) => (await import('./wacz.js')).wacz(selection),
  },
  graph: {
    extension: 'dot',
    mediaType: 'text/vnd.graphviz',
    chunks: async (selection) => (await import('./graph.js')).dot(selection),
  },
  graphml: {
    extension: 'graphml',
    mediaType: 'application/graphml+xml',
    chunks: async (selection) => (await import('./graph.js')).graphml(selection),
  },
};
