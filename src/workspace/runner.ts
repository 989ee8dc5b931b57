/** Gives the queued jobs a process each, up to a limit, and records how each one ends. */
import { causeOf } from '../errors.js';
import { isLocked } from '../store/lock.js';
import { CrawlProcess } from './crawl-process.js';
import type { Folders } from './folders.js';
import { type Job, type Jobs, PLAIN_RESUME } from './jobs.js';
import type { RunResult } from './messages.js';
import { SharedPace } from './shared-pace.js';

/** How soon it is noticed that a crawl of another process has ended, or that a folder has been removed. */
const POLL_MS = 1000;

export class Runner {
  readonly #processes = new Map<string, CrawlProcess>();
  readonly #pace = new SharedPace();
  readonly #timer = setInterval(() => this.#guarded(() => this.advance()), POLL_MS);
  #isClosing = false;

  constructor(
    private readonly folders: Folders,
    private readonly jobs: Jobs,
    private readonly maxRunning: number,
    private readonly warn: (message: string) => void,
  ) {}

  processOf(id: string): CrawlProcess | undefined {
    return this.#processes.get(id);
  }

  queued(): Job[] {
    return this.jobs.active().filter(({ id }) => !this.#processes.has(id));
  }

  runsElsewhere(id: string): boolean {
    return !this.#processes.has(id) && isLocked(this.folders.dirOf(id));
  }

  /** A crawl of another process takes no turns, so a crawl that starts on one of its hosts waits for it to end. */
  blockerOf(id: string): string | undefined {
    const hostsOf = (each: string): string[] => this.folders.summary(each).seeds.map((seed) => new URL(seed).host);
    const hosts = new Set(hostsOf(id));
    return this.folders
      .ids()
      .find((other) => this.runsElsewhere(other) && hostsOf(other).some((host) => hosts.has(host)));
  }

  advance(): void {
    // A crawl whose folder has been removed or moved would go on fetching, unseen.
    for (const [id, running] of this.#processes) if (!this.folders.has(id)) running.stop();
    for (const job of this.queued()) {
      if (this.#isClosing || this.#processes.size >= this.maxRunning) return;
      if (!this.folders.has(job.id)) this.jobs.remove(job.id);
      else if (!this.blockerOf(job.id)) this.#start(job);
    }
  }

  /** Stops every process. Their jobs stay in the queue, for the next start. */
  async close(): Promise<void> {
    this.#isClosing = true;
    clearInterval(this.#timer);
    for (const each of this.#processes.values()) each.stop();
    await Promise.all([...this.#processes.values()].map(({ ended }) => ended));
  }

  #start(job: Job): void {
    const { id, work } = job;
    const begun = (): void => {
      const current = this.jobs.get(id);
      if (current?.work === work) current.work = PLAIN_RESUME;
      this.jobs.save();
    };
    const started = new CrawlProcess(this.folders.dirOf(id), work, this.#pace, () => this.#guarded(begun));
    this.#processes.set(id, started);
    void started.ended.then((result) => {
      this.#processes.delete(id);
      this.#guarded(() => this.#record(job, result));
      this.#guarded(() => this.advance());
    });
  }

  #record(job: Job, { phase, error }: RunResult): void {
    const { id } = job;
    const current = this.jobs.get(id);
    const wasAskedAgain = current !== job && !current?.halt;
    const isCutOff = phase === 'interrupted' || phase === 'killed';
    if (!current || wasAskedAgain || (this.#isClosing && isCutOff && !current.halt)) return;
    const haltedAs = phase === 'error' || phase === 'killed' ? phase : isCutOff && current.halt?.phase;
    if (!haltedAs || !this.folders.has(id)) this.jobs.remove(id);
    else this.jobs.put({ ...current, halt: { phase: haltedAs, error, elapsedMs: this.folders.summary(id).elapsedMs } });
  }

  /** Trouble with the queue's file, such as a full disk, must not bring down the crawls that run. */
  #guarded(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.warn(`cannot keep the queue: ${causeOf(error)}`);
    }
  }
}
