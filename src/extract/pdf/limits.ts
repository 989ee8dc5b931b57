/** What reading one PDF may cost. Past one of these the file is still saved, with the text that was read by then. */
export const PDF_LIMITS = {
  bytes: 50 * 1024 * 1024,
  pages: 1000,
  characters: 5_000_000,
  ms: 30_000,
  memoryBytes: 768 * 1024 * 1024,
};

export type PdfLimits = Readonly<typeof PDF_LIMITS>;

export interface PdfJob {
  readonly body: Uint8Array;
  readonly limits: PdfLimits;
}

/** Pages are sent as they are read, so that a limit costs only the rest. */
export type PdfMessage =
  { readonly kind: 'title' | 'page'; readonly text: string } | { readonly kind: 'end'; readonly cutShort?: string };
