/** Takes one kind of work to threads, once a run has shown that they would pay. */

import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';

/** A thread takes a moment and tens of megabytes to start, which a short or slow crawl would not win back. */
const WORTH_THREADS = { spentMs: 400, shareOfRun: 0.05 };
/** The main thread stores each page, and cannot keep up with more. */
const MAX_THREADS = 3;
/** A thread is sent this many at once, so that it has work while the main thread is too busy to send more. */
const TASKS_PER_THREAD = 6;

export class ThreadPool<Task, Result> {
  readonly #begun = performance.now();
  #spentMs = 0;
  #tasks = 0;
  #starting?: Promise<Piscina>;
  #pool?: Piscina;

  /** `entry` names a module and the function that it exports. */
  constructor(
    private readonly entry: { readonly file: URL; readonly name: string },
    private readonly worthThreads = WORTH_THREADS,
    private readonly threads = Math.min(availableParallelism() - 1, MAX_THREADS),
  ) {}

  get isReady(): boolean {
    return this.#pool !== undefined;
  }

  /** The threads have so many tasks in line that the main thread may as well do the next. */
  get isBusy(): boolean {
    return this.#tasks >= TASKS_PER_THREAD * this.threads;
  }

  /** Call only while it `isReady`. */
  run(task: Task): Promise<Result> {
    this.#tasks++;
    return (this.#pool as Piscina).run(task).finally(() => this.#tasks--);
  }

  /** Times work that the main thread does in place of a thread. A thread that is started warms up on `task`. */
  timed<T>(task: () => Task, work: () => T): T {
    const start = performance.now();
    const result = work();
    this.#spentMs += performance.now() - start;
    const { spentMs, shareOfRun } = this.worthThreads;
    if (this.threads > 0 && this.#spentMs > Math.max(spentMs, shareOfRun * (start - this.#begun)))
      this.#starting ??= this.#start(task());
    return result;
  }

  async close(): Promise<void> {
    await (await this.#starting)?.destroy();
  }

  /** The work stays on the main thread until a thread has loaded its code, and for good if it cannot. */
  async #start(sample: Task): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const { file, name } = this.entry;
    const threads = { minThreads: this.threads, maxThreads: this.threads, concurrentTasksPerWorker: TASKS_PER_THREAD };
    // The trees of pages are short-lived, and a large young generation lets them die there.
    const resourceLimits = { maxYoungGenerationSizeMb: 192 };
    const pool = new Piscina({ filename: file.href, name, execArgv: [], resourceLimits, ...threads }).on(
      'error',
      () => {},
    );
    pool.run(sample).then(
      () => (this.#pool = pool),
      () => {},
    );
    return pool;
  }
}
