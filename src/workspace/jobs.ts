import type { FailureChoice } from '../store/failures.js';
import { readList, writeList } from './json-file.js';

export interface Work {
  readonly task: 'crawl' | 'recrawl';
  /** Options to change, as `resume` takes them; `null` restores a default. Never credentials. */
  readonly changes: Readonly<Record<string, unknown>>;
  readonly retries: readonly FailureChoice[];
}

/** Why a job has left the queue undone. A stopped one is `interrupted`, and is kept only for its changes and retries. */
export interface Halt {
  readonly phase: 'paused' | 'interrupted' | 'error' | 'killed';
  readonly error?: string;
  /** The crawl's clock when its process ended. Once that has moved on, someone else has resumed it. */
  readonly elapsedMs?: number;
}

export interface Job {
  readonly id: string;
  /** What is left to do: whatever a run has written into the folder is taken out. */
  work: Work;
  halt?: Halt;
}

export const PLAIN_RESUME: Work = { task: 'crawl', changes: {}, retries: [] };

/** The jobs, in the order of their turns. */
export class Jobs {
  readonly #jobs = new Map<string, Job>();

  constructor(private readonly path: string) {
    for (const job of readList<Job>(path, 'queue')) this.#jobs.set(job.id, job);
  }

  get(id: string): Job | undefined {
    return this.#jobs.get(id);
  }

  /** Those that run, or wait to. */
  active(): Job[] {
    return [...this.#jobs.values()].filter(({ halt }) => !halt);
  }

  /** A job that replaces an active one keeps its place. Any other goes last. */
  put(job: Job): void {
    if (this.#jobs.get(job.id)?.halt) this.#jobs.delete(job.id);
    this.#jobs.set(job.id, job);
    this.save();
  }

  remove(id: string): void {
    this.#jobs.delete(id);
    this.save();
  }

  save(): void {
    writeList(this.path, this.#jobs.values());
  }
}
