/** A thread's entry: parses, inspects, reads and analyses one page. */
import { deserialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import type { Extraction } from '../../config/extraction.js';
import type { AnalysisSettings, Capture } from '../../model.js';
import type { AnalysedCapture } from '../../pipeline/analyse.js';
import { analyse } from '../../pipeline/analyse.js';
import type { Inspection } from '../shortcuts/learning/inspector.js';
import { Inspector, serverPage } from '../shortcuts/learning/inspector.js';
import type { Download } from './read.js';
import { captureOf, parseDownload } from './read.js';

export interface ReadTask {
  readonly download: Download;
  readonly extraction: Extraction;
  readonly analysis?: AnalysisSettings;
  /** Given if the page is to be judged: a serialised `InspectorCopy`, and a name that changes whenever that does. */
  readonly inspector?: { readonly name: string; readonly bytes: Uint8Array };
}

export interface ReadResult {
  readonly capture: Capture;
  readonly inspection?: Inspection;
}

const inspectors = new LRUCache<string, Inspector>({ max: 8 });

/** Gives nothing for a page that the main thread must look at itself. */
export async function readInThread({
  download,
  extraction,
  analysis,
  inspector,
}: ReadTask): Promise<ReadResult | undefined> {
  const page = parseDownload(download);
  let inspection: Inspection | undefined;
  if (inspector && page.kind === 'parsed') {
    if (!inspectors.has(inspector.name))
      inspectors.set(inspector.name, new Inspector(extraction, deserialize(inspector.bytes)));
    inspection = inspectors.get(inspector.name)?.inspect(serverPage(page), new Map());
    if (page.isEncodingGuessed || inspection?.unknown.length) return undefined;
  }
  const capture = captureOf(page, extraction, inspection?.hasNotes);
  if (capture.kind !== 'page' || !analysis) return { capture, inspection };
  const analysed: AnalysedCapture = { ...capture, analysis: await analyse(capture, analysis) };
  return { capture: analysed, inspection };
}
