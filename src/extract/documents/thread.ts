/** The thread that parses a document. */
import { parentPort, workerData } from 'node:worker_threads';
import { DOCUMENT_NAMES, type DocumentJob, type DocumentMessage } from './job.js';

const send = (message: DocumentMessage): void => parentPort?.postMessage(message);

const job: DocumentJob = workerData;
const { partsOf } = await (job.kind === 'pdf' ? import('./pdf.js') : import('./office.js'));
let room = job.limits.characters;
for await (const { text = '', ...part } of partsOf(job)) {
  send({ ...part, text: text.slice(0, room) });
  room -= text.length;
  if (room >= 0) continue;
  send({ cutShort: `only ${job.limits.characters} characters of the ${DOCUMENT_NAMES[job.kind]} were read` });
  break;
}
send({ isLast: true });
