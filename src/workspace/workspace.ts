/** Many crawls in one storage folder: what each is doing, and what may be asked of it. */
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { restoreOptions } from '../crawl/stored-options.js';
import { CrawlError, causeOf } from '../errors.js';
import { countFailures, type FailureChoice } from '../store/failures.js';
import { lockFolder } from '../store/lock.js';
import { ConflictError, NotFoundError } from './errors.js';
import { type Facts, Folders } from './folders.js';
import { GO_ON, type Job, Jobs, type Work } from './jobs.js';
import { checkChangeKeys, checkStartKeys } from './remote-options.js';
import { Runner } from './runner.js';

export type Phase = Facts['phase'] | 'queued' | 'pausing' | 'paused' | 'stopping';

export interface CrawlSummary extends Omit<Facts, 'phase'> {
  readonly id: string;
  readonly phase: Phase;
  /** `seeds` holds only the first few. */
  readonly seedCount: number;
  /** Of a queued crawl. The next to start has 1. */
  readonly queuePosition?: number;
  /** The crawl of another process, on the same host, that a queued crawl waits for. */
  readonly waitsFor?: string;
  /** It runs in a process that the workspace did not start, and cannot pause or stop. */
  readonly isExternal?: true;
  /** Of the process that the workspace runs it in. */
  readonly pid?: number;
}

export interface WorkspaceSettings {
  readonly storage: string;
  readonly maxRunning: number;
  warn(message: string): void;
}

const OWN_FOLDER = '.dashboard';
const SEEDS_SHOWN = 10;

function claim(storage: string): () => void {
  try {
    mkdirSync(join(storage, OWN_FOLDER), { recursive: true });
    return lockFolder(join(storage, OWN_FOLDER));
  } catch (error) {
    throw new CrawlError(
      error instanceof CrawlError
        ? `another dashboard is open on ${storage}; use that one, or choose another --storage`
        : `cannot use ${storage} as the storage folder: ${causeOf(error)}`,
    );
  }
}

export class Workspace {
  readonly folders: Folders;
  readonly maxRunning: number;
  readonly #jobs: Jobs;
  readonly #runner: Runner;
  readonly #unlock: () => void;

  /** The crawls that were running or queued when it was last closed go on within a moment. */
  constructor({ storage, maxRunning, warn }: WorkspaceSettings) {
    this.#unlock = claim(storage);
    this.maxRunning = maxRunning;
    this.folders = new Folders(resolve(storage));
    this.#jobs = new Jobs(resolve(storage, OWN_FOLDER, 'queue.json'));
    this.#runner = new Runner(this.folders, this.#jobs, maxRunning, warn);
  }

  /** The newest first. */
  list(): CrawlSummary[] {
    const crawls = this.folders.ids().map((id) => this.summary(id));
    return crawls.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  summary(id: string): CrawlSummary {
    // Asked before the facts are read, so that a crawl which ends in between is not taken for a killed one.
    const isExternal = this.#runner.runsElsewhere(id);
    const { seeds, ...stored } = this.folders.facts(id);
    const facts = { id, seeds: seeds.slice(0, SEEDS_SHOWN), seedCount: seeds.length, ...stored };
    const job = this.#jobOf(id, facts);
    const own = this.#runner.processOf(id);
    if (own)
      return { ...facts, error: undefined, phase: job?.halt ? 'pausing' : job ? 'running' : 'stopping', pid: own.pid };
    if (isExternal) return { ...facts, phase: 'running', isExternal };
    if (!job) return facts;
    if (job.halt) return { ...facts, phase: job.halt.phase, error: job.halt.error };
    const queuePosition = this.#runner.queued().indexOf(job) + 1;
    return { ...facts, error: undefined, phase: 'queued', queuePosition, waitsFor: this.#runner.blockerOf(id) };
  }

  /** Gives the new crawl's id. */
  start(options: object): string {
    checkStartKeys(options);
    const id = this.folders.create(options);
    this.#ask(id, GO_ON);
    return id;
  }

  /** Lets the pages in flight finish, then ends the process and frees its place. */
  pause(id: string): void {
    const job = this.#ownJob(id);
    if (!job || job.halt) throw new ConflictError('this crawl is neither running nor queued');
    const own = this.#runner.processOf(id);
    const elapsedMs = own ? undefined : this.folders.facts(id).elapsedMs;
    this.#jobs.put({ ...job, halt: { phase: 'paused', elapsedMs } });
    own?.send({ type: 'pause' });
  }

  /** Ends the process at once. The pages in flight wait again. */
  stop(id: string): void {
    if (!this.#ownJob(id)) throw new ConflictError('this crawl is neither running, queued nor paused');
    this.#jobs.remove(id);
    this.#runner.processOf(id)?.stop();
  }

  resume(id: string, changes: Record<string, unknown>): void {
    checkChangeKeys(changes);
    const work = this.#idleWork(id);
    this.folders.read(id, ({ meta }) => restoreOptions(meta, changes));
    this.#ask(id, { ...work, changes: { ...work.changes, ...changes } });
  }

  /** A running crawl is paused and begun again, since only a new run takes failures back. */
  retry(id: string, choice: FailureChoice): void {
    const work = this.#ownJob(id)?.work ?? GO_ON;
    if (!this.folders.read(id, ({ db }) => countFailures(db, choice)))
      throw new NotFoundError('this crawl has no such failure');
    this.#runner.processOf(id)?.send({ type: 'pause' });
    this.#ask(id, { ...work, retries: [...work.retries, choice] });
  }

  recrawl(id: string): void {
    this.#idleWork(id);
    this.#ask(id, { ...GO_ON, task: 'recrawl' });
  }

  async close(): Promise<void> {
    await this.#runner.close();
    this.#unlock();
  }

  #ask(id: string, work: Work): void {
    this.#jobs.put({ id, work });
    this.#runner.advance();
  }

  /** A halted job counts no more once another process has run the crawl. */
  #jobOf(id: string, { elapsedMs }: Facts): Job | undefined {
    const job = this.#jobs.get(id);
    return (job?.halt?.elapsedMs ?? elapsedMs) === elapsedMs ? job : undefined;
  }

  #ownJob(id: string): Job | undefined {
    if (this.#runner.runsElsewhere(id))
      throw new ConflictError('this crawl runs in another process; stop it where it was started');
    return this.#jobOf(id, this.folders.facts(id));
  }

  #idleWork(id: string): Work {
    const job = this.#ownJob(id);
    if (job && !job.halt) throw new ConflictError('this crawl is running or queued already');
    return job?.work ?? GO_ON;
  }
}
