/** Analyses text on the main thread, and in worker threads once a run has shown that they would pay. */
import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { analyseText, type TextAnalysis, type TextToAnalyse } from './analyse-text.js';

/** A thread takes a moment and tens of megabytes to start, which a short or slow crawl would not win back. */
const WORTH_THREADS = { spentMs: 1500, shareOfRun: 0.1 };
/** The main thread parses and stores each page, and cannot feed more. */
const MOST_THREADS = 2;

export class AnalysisPool {
  readonly #begun = performance.now();
  #spentMs = 0;
  #starting?: Promise<Piscina>;
  #pool?: Piscina;

  constructor(
    private readonly worthThreads = WORTH_THREADS,
    private readonly threads = Math.min(availableParallelism() - 1, MOST_THREADS),
  ) {}

  get usesThreads(): boolean {
    return this.#pool !== undefined;
  }

  readonly run = (text: TextToAnalyse): Promise<TextAnalysis> => {
    if (this.#pool) return this.#pool.run(text);
    const start = performance.now();
    const analysing = analyseText(text);
    this.#spentMs += performance.now() - start;
    const { spentMs, shareOfRun } = this.worthThreads;
    if (this.threads > 0 && this.#spentMs > Math.max(spentMs, shareOfRun * (start - this.#begun)))
      this.#starting ??= this.#start(text);
    return analysing;
  };

  async close(): Promise<void> {
    await (await this.#starting)?.destroy();
  }

  /** Pages stay on the main thread until a thread has loaded its code and dictionaries, and for good if it cannot. */
  async #start(sample: TextToAnalyse): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const filename = new URL('./analyse-text.js', import.meta.url).href;
    const threads = { minThreads: this.threads, maxThreads: this.threads };
    const pool = new Piscina({ filename, name: 'analyseText', execArgv: [], ...threads }).on('error', () => {});
    pool.run(sample).then(
      () => (this.#pool = pool),
      () => {},
    );
    return pool;
  }
}
