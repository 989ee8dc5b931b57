import type { Capture, Visit, VisitSource } from '../model.js';
import { type AnalysedCapture, analyse } from '../pipeline/analyse.js';

async function withAnalysis({ analysis: settings }: Visit, capture: Capture): Promise<AnalysedCapture> {
  const isReadable = (capture.kind === 'page' || capture.kind === 'file') && capture.status < 300;
  return settings && isReadable ? { ...capture, analysis: await analyse(capture, settings) } : capture;
}

/** Analyses each page on the worker that fetched it, which leaves the coordinator only to decide and commit. */
export const analysingSource = (source: VisitSource): VisitSource => ({
  take: () => source.take(),
  started: (visit) => source.started(visit),
  settle: async (visit, capture) => source.settle(visit, await withAnalysis(visit, capture)),
  done: () => source.done(),
  onChange: (listener) => source.onChange(listener),
});
