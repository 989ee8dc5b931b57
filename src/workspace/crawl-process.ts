/** A crawl's process, as the workspace sees it. */
import { type ChildProcess, fork } from 'node:child_process';
import type { Work } from './jobs.js';
import type { Command, Report, RunResult } from './messages.js';
import type { SharedPace } from './shared-pace.js';

/** How long a process that was told to stop may take. Killing it loses nothing but the pages in flight. */
const GRACE_MS = 15_000;

export class CrawlProcess {
  /** Never rejects. */
  readonly ended: Promise<RunResult>;
  readonly #child: ChildProcess;
  #begunAt?: number;

  constructor(dir: string, work: Work, pace: SharedPace, onBegun: () => void) {
    const child = fork(new URL('./child.js', import.meta.url), [dir], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child = child;
    let result: RunResult | undefined;
    child.on('message', (report: Report) => {
      if (report.type === 'begun') {
        this.#begunAt = Date.now();
        onBegun();
      } else if (report.type === 'ended') result = { phase: report.phase, error: report.error };
      else pace.handle(this, report);
    });
    this.ended = new Promise<RunResult>((resolve) => {
      child.on('error', ({ message }) => resolve({ phase: 'error', error: `its process failed: ${message}` }));
      child.on('close', (code, signal) =>
        resolve(result ?? { phase: 'killed', error: `its process ended with ${signal ?? `exit code ${code}`}` }),
      );
    }).finally(() => pace.leave(this));
    this.send({ type: 'run', dir, work });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** How long this run has lasted, which is what a time limit counts. */
  get runMs(): number {
    return this.#begunAt ? Date.now() - this.#begunAt : 0;
  }

  /** A process that can no longer be told anything is about to end, which `ended` reports. */
  send(command: Command): void {
    if (this.#child.connected) this.#child.send(command, () => {});
  }

  stop(): void {
    this.send({ type: 'stop' });
    const killer = setTimeout(() => this.#child.kill('SIGKILL'), GRACE_MS);
    void this.ended.then(() => clearTimeout(killer));
  }
}
