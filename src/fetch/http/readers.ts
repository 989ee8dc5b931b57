/** The threads that read the pages which come by plain HTTP. */

import { ThreadPool } from '../../pipeline/thread-pool.js';
import type { ReadResult, ReadTask } from './reader-thread.js';

export class Readers extends ThreadPool<ReadTask, ReadResult | undefined> {
  constructor(...limits: [worthThreads?: { spentMs: number; shareOfRun: number }, threads?: number]) {
    super({ file: new URL('./reader-thread.js', import.meta.url), name: 'readInThread' }, ...limits);
  }

  get hasRoom(): boolean {
    return this.isReady && !this.isBusy;
  }

  /** Gives nothing if the main thread is to read the page. */
  async read(task: ReadTask): Promise<ReadResult | undefined> {
    return this.hasRoom ? this.run(task).catch(() => undefined) : undefined;
  }
}
