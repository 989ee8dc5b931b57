/** The process that reads a PDF. The parser has a thread of its own, so that this one is free to enforce the limits. */
import { Worker } from 'node:worker_threads';
import { causeOf } from '../../errors.js';
import type { PdfJob, PdfMessage } from './limits.js';

const MEMORY_CHECK_MS = 25;

const send = (message: PdfMessage): void => void process.send?.(message);
const end = (cutShort: string): void => send({ kind: 'end', cutShort });

process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C reaches this process too. Dying of it would pass for a fault of the PDF.
process.on('SIGINT', () => {});
process.once('message', (job: PdfJob) => {
  const { ms, memoryBytes } = job.limits;
  new Worker(new URL('./parser.js', import.meta.url), { workerData: job })
    .on('message', send)
    .on('error', (error) => end(`the PDF could not be read: ${causeOf(error)}`));
  setTimeout(end, ms, `reading the PDF took more than ${ms / 1000} s`);
  // A heap limit would not count the buffers that a stream is unpacked into.
  setInterval(() => {
    if (process.memoryUsage.rss() > memoryBytes)
      end(`reading the PDF took more than ${memoryBytes / 2 ** 20} MB of memory`);
  }, MEMORY_CHECK_MS);
});
