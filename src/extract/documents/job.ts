/** What the crawl and the process that reads a document tell each other. */

/** What reading one document may cost. Past one of these the file is still saved, with the text that was read by then. */
export const DOCUMENT_LIMITS = {
  bytes: 50 * 1024 * 1024,
  /** Of a PDF. Other documents have no fixed pages. */
  pages: 1000,
  characters: 5_000_000,
  ms: 30_000,
  memoryBytes: 768 * 1024 * 1024,
};

export type DocumentLimits = Readonly<typeof DOCUMENT_LIMITS>;

export const DOCUMENT_NAMES = { pdf: 'PDF', office: 'document' } as const;

export interface DocumentJob {
  readonly kind: keyof typeof DOCUMENT_NAMES;
  readonly body: Uint8Array;
  readonly limits: DocumentLimits;
}

/** Parts are sent as they are read, so that a limit costs only the rest. */
export interface DocumentPart {
  readonly title?: string;
  readonly text?: string;
  readonly headings?: readonly string[];
  /** As the document spells them, which may be relative. */
  readonly links?: readonly { readonly href: string; readonly text: string }[];
  /** Names the limit or the fault that ended the reading here. */
  readonly cutShort?: string;
}

export type DocumentMessage = DocumentPart & { readonly isLast?: true };
