/** Reads a PDF or an office document in a child process, so that no file can hang or crash the crawl. */
import { fork } from 'node:child_process';
import pLimit from 'p-limit';
import { DOCUMENT_NAMES, type DocumentJob, type DocumentMessage, type DocumentPart } from './job.js';

const twoAtOnce = pLimit(2);

function readInChild(job: DocumentJob): Promise<DocumentPart[]> {
  return new Promise((resolve, reject) => {
    const child = fork(new URL('./process.js', import.meta.url), {
      execArgv: [],
      serialization: 'advanced',
      stdio: 'ignore',
    });
    const parts: DocumentPart[] = [];
    const add = (message: DocumentMessage): void => {
      parts.push(message);
      if (!message.isLast) return;
      resolve([...parts]);
      child.kill('SIGKILL');
    };
    const cutShort = `the ${DOCUMENT_NAMES[job.kind]} could not be read: its parser crashed`;
    child.on('message', add).on('error', reject);
    child.on('exit', () => add({ isLast: true, cutShort }));
    child.send(job, () => {});
    // A crawl that is stopped does not wait for it.
    child.unref();
    child.channel?.unref();
  });
}

export async function readDocument(job: DocumentJob): Promise<DocumentPart[]> {
  const { kind, body, limits } = job;
  if (body.length <= limits.bytes) return twoAtOnce(readInChild, job);
  return [{ cutShort: `the text of a ${DOCUMENT_NAMES[kind]} over ${limits.bytes / 2 ** 20} MB is not read` }];
}
