/** The first stage: all that can be worked out from a capture alone. It reads no store, and gives plain data. */
import { fingerprintOfFile, offeredFiles, viewLabels } from '../dedup/fingerprint.js';
import { type FileText, fileText } from '../extract/file-text.js';
import type { AnalysisSettings, Capture, FileCapture, PageCapture } from '../model.js';
import { analyseText, type TextAnalysis, type TextToAnalyse } from './analyse-text.js';

export interface Analysis extends TextAnalysis {
  /** What was read from a file. A page's text is in its capture. */
  readonly file?: FileText;
}

/** A cluster's worker sends the analysis with the capture. */
export type AnalysedCapture = Capture & { readonly analysis?: Analysis };

/** What analysis looks at, of a page or of the text that was read from a file. */
export function contentOf(capture: PageCapture | FileCapture, file?: FileText): TextToAnalyse['content'] {
  if (capture.kind === 'file') {
    const { title = '', text = '' } = file ?? {};
    return { title, mainText: text, description: '', language: '', headings: [], media: [], fields: {} };
  }
  const { title, mainText, asideText, description, language, headings, media, fields, items, times } = capture.content;
  const files = offeredFiles(capture.content.links);
  return { title, mainText, asideText, description, language, headings, media, fields, items, times, files };
}

export interface Analysing {
  /** Stands in for `analyseText`, as a pool of threads does. */
  readonly run?: (text: TextToAnalyse) => Promise<TextAnalysis>;
  /** An analysis under other settings, whose file need not be read again. */
  readonly earlier?: Analysis;
}

export async function analyse(
  capture: PageCapture | FileCapture,
  settings: AnalysisSettings,
  { run = analyseText, earlier }: Analysing = {},
): Promise<Analysis> {
  const file = capture.kind === 'file' ? (earlier?.file ?? (await fileText(capture))) : undefined;
  const labels = capture.kind === 'page' ? viewLabels(capture.content.links, capture.url) : [];
  const content = { ...contentOf(capture, file), viewLabels: labels };
  const analysis = await run({ url: capture.url, content, settings });
  if (capture.kind === 'page') return analysis;
  return { ...analysis, file, fingerprint: { ...fingerprintOfFile(capture.body), terms: analysis.fingerprint.terms } };
}
