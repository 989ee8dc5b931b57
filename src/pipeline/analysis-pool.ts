/** Analyses text on the main thread, and in worker threads once a run has shown that they would pay. */

import type { TextAnalysis, TextToAnalyse } from './analyse-text.js';
import { analyseText } from './analyse-text.js';
import { ThreadPool } from './thread-pool.js';

const ENTRY = { file: new URL('./analyse-text.js', import.meta.url), name: 'analyseText' };
/** Pages that come by plain HTTP are analysed by the threads that read them, which start sooner. */
const WORTH_THREADS = { spentMs: 2500, shareOfRun: 0.1 };

export class AnalysisPool {
  readonly #threads: ThreadPool<TextToAnalyse, TextAnalysis>;

  constructor(worthThreads = WORTH_THREADS, threads?: number) {
    this.#threads = new ThreadPool(ENTRY, worthThreads, threads);
  }

  get usesThreads(): boolean {
    return this.#threads.isReady;
  }

  readonly run = (text: TextToAnalyse): Promise<TextAnalysis> =>
    this.#threads.isReady
      ? this.#threads.run(text)
      : this.#threads.timed(
          () => text,
          () => analyseText(text),
        );

  close(): Promise<void> {
    return this.#threads.close();
  }
}
