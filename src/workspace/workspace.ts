/** Many crawls in one storage folder: what each is doing, and what may be asked of it. */
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { CrawlOptions } from '../config/options.js';
import { openFolder } from '../crawl/folder.js';
import { restoreOptions, storeOptions } from '../crawl/stored-options.js';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { countFailures, type FailureChoice } from '../store/failures.js';
import { lockFolder } from '../store/lock.js';
import { Overview } from '../store/overview.js';
import { loadSecrets } from '../store/secrets.js';
import type { CrawlProcess } from './crawl-process.js';
import { ConflictError, NotFoundError } from './errors.js';
import { Folders, type StoredSummary } from './folders.js';
import { type Halt, type Job, Jobs, PLAIN_RESUME, type Work } from './jobs.js';
import { type CrawlSettings, checkChanges, checkNewOptions, parseChanges, settingsOf } from './remote-options.js';
import { Runner } from './runner.js';
import type { Repeat } from './schedule.js';
import { Schedule } from './schedule.js';

export type Phase = StoredSummary['phase'] | 'queued' | 'pausing' | 'paused' | 'stopping';

export interface CrawlSummary extends Omit<StoredSummary, 'phase'> {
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
  /** How long that process has run. */
  readonly runMs?: number;
  readonly repeat?: Repeat;
}

export interface WorkspaceSettings {
  readonly storage: string;
  /** Holds the queue, within `storage`. One workspace at a time may use it. */
  readonly queueFolder?: string;
  readonly maxRunning: number;
  warn(message: string): void;
}

const SEEDS_SHOWN = 10;
const ENDED: readonly Phase[] = ['complete', 'max-pages', 'time-limit', 'error', 'killed'];

function claim(storage: string, queueFolder: string): () => void {
  try {
    mkdirSync(join(storage, queueFolder), { recursive: true });
    return lockFolder(join(storage, queueFolder));
  } catch (error) {
    throw new CrawlError(
      error instanceof CrawlError
        ? `another dashboard is open on ${storage}; use that one, or choose another --storage`
        : `cannot use ${storage} as the storage folder: ${causeOf(error)}`,
    );
  }
}

function phaseOfProcess(job?: Job): Phase {
  if (!job || job.halt?.phase === 'interrupted') return 'stopping';
  return job.halt ? 'pausing' : 'running';
}

export class Workspace {
  readonly folders: Folders;
  readonly maxRunning: number;
  readonly #jobs: Jobs;
  readonly #runner: Runner;
  readonly #schedule: Schedule;
  readonly #unlock: () => void;

  /** The crawls that were running or queued when it was last closed go on within a moment. */
  constructor({ storage, queueFolder = '.dashboard', maxRunning, warn }: WorkspaceSettings) {
    this.#unlock = claim(storage, queueFolder);
    this.maxRunning = maxRunning;
    this.folders = new Folders(resolve(storage));
    this.#jobs = new Jobs(resolve(storage, queueFolder, 'queue.json'));
    this.#runner = new Runner(this.folders, this.#jobs, maxRunning, warn);
    this.#schedule = new Schedule(resolve(storage, queueFolder, 'schedule.json'), {
      standingOf: (id) => (!this.folders.has(id) ? 'gone' : ENDED.includes(this.summary(id).phase) ? 'ended' : 'busy'),
      recrawl: (id) => this.recrawl(id),
      warn,
    });
  }

  /** The newest first. */
  list(): CrawlSummary[] {
    const crawls = this.folders.ids().map((id) => this.summary(id));
    return crawls.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  summary(id: string): CrawlSummary {
    // Asked before the folder is read, so that a crawl which ends in between is not taken for a killed one.
    const isExternal = this.#runner.runsElsewhere(id);
    const { seeds, ...stored } = this.folders.summary(id);
    const job = this.#jobOf(id, stored);
    const { maxPages, timeLimit } = { ...stored, ...parseChanges(job?.work.changes ?? {}) };
    const repeat = this.#schedule.get(id);
    const current = { maxPages, timeLimit, repeat, purpose: repeat ? ('watch' as const) : stored.purpose };
    const base = { id, seeds: seeds.slice(0, SEEDS_SHOWN), seedCount: seeds.length, ...stored, ...current };
    const own = this.#runner.processOf(id);
    if (own) return { ...base, error: undefined, phase: phaseOfProcess(job), pid: own.pid, runMs: own.runMs };
    if (isExternal) return { ...base, phase: 'running', isExternal };
    if (!job) return base;
    if (job.halt) return { ...base, phase: job.halt.phase, error: job.halt.error };
    const queuePosition = this.#runner.queued().indexOf(job) + 1;
    return { ...base, error: undefined, phase: 'queued', queuePosition, waitsFor: this.#runner.blockerOf(id) };
  }

  /** Its options, with the changes that no run has written into its folder yet. */
  settings(id: string): CrawlSettings {
    const changes = parseChanges(this.#jobOf(id, this.folders.summary(id))?.work.changes ?? {});
    return this.folders.read(id, ({ db, meta }) => {
      // Of a crawl from another machine, it is known only that it had some.
      const secrets = meta.get('hasSecrets') ? (loadSecrets(meta.get('id') ?? '') ?? { auth: '', headers: '' }) : {};
      return settingsOf({ ...new Overview(db).options(), ...changes }, secrets);
    });
  }

  /** Gives the new crawl's id. `local` are the options that the user has given at this machine. */
  start(options: Record<string, unknown>, local: CrawlOptions = {}): string {
    checkNewOptions(options);
    const id = this.folders.create({ ...options, ...local });
    this.#enqueue(id, PLAIN_RESUME);
    return id;
  }

  /** Lets the pages in flight finish, then ends the process and frees its place. */
  pause(id: string): void {
    const job = this.#ownJob(id);
    if (!job || job.halt) throw new ConflictError('this crawl is neither running nor queued');
    this.#halt(job, 'paused');
    this.#runner.processOf(id)?.send({ type: 'pause' });
  }

  /** Ends the process at once. The pages in flight wait again. */
  stop(id: string): void {
    const job = this.#ownJob(id);
    if (!job || job.halt?.phase === 'interrupted')
      throw new ConflictError('this crawl is neither running, queued nor paused');
    const { changes, retries } = job.work;
    if (Object.keys(changes).length || retries.length)
      this.#halt({ id, work: { ...job.work, task: 'crawl' } }, 'interrupted');
    else this.#jobs.remove(id);
    this.#runner.processOf(id)?.stop();
  }

  /** Stops the crawl if it runs, then deletes its folder and its credentials. */
  async delete(id: string): Promise<void> {
    for (let own = this.#dequeue(id); own; own = this.#dequeue(id)) {
      own.stop();
      await own.ended;
    }
    this.folders.delete(id);
  }

  resume(id: string, changes: Record<string, unknown>): void {
    this.folders.read(id, ({ meta }) => checkChanges(changes, (rest) => restoreOptions(meta, rest)));
    const { visited, isRecrawling } = this.summary(id);
    if ((parseChanges(changes).maxPages ?? Number.POSITIVE_INFINITY) <= visited && !isRecrawling) {
      const problem = `the crawl has visited ${visited} URLs already, so it needs more than that to go on`;
      throw new UsageError(`maxPages: ${problem}`, { maxPages: problem });
    }
    const work = this.#idleWork(id);
    this.#enqueue(id, { ...work, changes: { ...work.changes, ...changes } });
  }

  /** A running crawl is paused and begun again, since only a new run takes failures back. */
  retry(id: string, choice: FailureChoice): void {
    const work = this.#ownJob(id)?.work ?? PLAIN_RESUME;
    if (!this.folders.read(id, ({ db }) => countFailures(db, choice)))
      throw new NotFoundError('this crawl has no such failure');
    this.#runner.processOf(id)?.send({ type: 'pause' });
    this.#enqueue(id, { ...work, retries: [...work.retries, choice] });
  }

  recrawl(id: string): void {
    this.#enqueue(id, { ...this.#idleWork(id), task: 'recrawl' });
  }

  /** Recrawls it at this interval, or no more. */
  repeat(id: string, everyMs?: number): void {
    this.folders.dirOf(id);
    this.#schedule.set(id, everyMs ? { everyMs } : undefined);
  }

  /** The form and the account change together, so that a stored password is never sent to another form. */
  correctSignIn(id: string, account: Record<'signIn' | 'credentials', string>): void {
    this.#idleWork(id);
    const { store, close } = openFolder(this.folders.dirOf(id));
    try {
      storeOptions(store.meta, restoreOptions(store.meta, account));
    } finally {
      close();
    }
  }

  async close(): Promise<void> {
    this.#schedule.close();
    await this.#runner.close();
    this.#unlock();
  }

  #enqueue(id: string, work: Work): void {
    this.#jobs.put({ id, work });
    this.#runner.advance();
  }

  #halt(job: Job, phase: Halt['phase']): void {
    const elapsedMs = this.#runner.processOf(job.id) ? undefined : this.folders.summary(job.id).elapsedMs;
    this.#jobs.put({ ...job, halt: { phase, elapsedMs } });
  }

  /** Gives the crawl's process, if it has one. */
  #dequeue(id: string): CrawlProcess | undefined {
    this.#refuseIfExternal(id);
    this.#jobs.remove(id);
    return this.#runner.processOf(id);
  }

  #refuseIfExternal(id: string): void {
    if (this.#runner.runsElsewhere(id))
      throw new ConflictError('this crawl runs in another process; stop it where it was started');
  }

  /** A halted job counts no more once another process has run the crawl. */
  #jobOf(id: string, { elapsedMs }: Pick<StoredSummary, 'elapsedMs'>): Job | undefined {
    const job = this.#jobs.get(id);
    return (job?.halt?.elapsedMs ?? elapsedMs) === elapsedMs ? job : undefined;
  }

  #ownJob(id: string): Job | undefined {
    this.#refuseIfExternal(id);
    return this.#jobOf(id, this.folders.summary(id));
  }

  #idleWork(id: string): Work {
    const job = this.#ownJob(id);
    if (job && !job.halt) throw new ConflictError('this crawl is running or queued already');
    return job?.work ?? PLAIN_RESUME;
  }
}
