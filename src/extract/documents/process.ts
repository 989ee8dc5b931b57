/** The process that reads a document. The parser has a thread of its own, so that this one is free to enforce the limits. */
import { Worker } from 'node:worker_threads';
import { causeOf } from '../../errors.js';
import { DOCUMENT_NAMES, type DocumentJob, type DocumentMessage } from './job.js';

const MEMORY_CHECK_MS = 25;

const send = (message: DocumentMessage): void => void process.send?.(message);
const end = (cutShort: string): void => send({ isLast: true, cutShort });

process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C reaches this process too. Dying of it would pass for a fault of the document.
process.on('SIGINT', () => {});
process.once('message', (job: DocumentJob) => {
  const { ms, memoryBytes } = job.limits;
  const name = DOCUMENT_NAMES[job.kind];
  const thread = new Worker(new URL('./thread.js', import.meta.url), { workerData: job }).on('message', send);
  // By its exit, all that the thread sent before it failed has been passed on.
  thread.on('error', (error) => thread.once('exit', () => end(`the ${name} could not be read: ${causeOf(error)}`)));
  setTimeout(end, ms, `reading the ${name} took more than ${ms / 1000} s`);
  // A heap limit would not count the buffers that a stream is unpacked into.
  setInterval(() => {
    if (process.memoryUsage.rss() > memoryBytes)
      end(`reading the ${name} took more than ${memoryBytes / 2 ** 20} MB of memory`);
  }, MEMORY_CHECK_MS);
});
