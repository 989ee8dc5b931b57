/** A PDF's text. It is parsed in a child process, so that no file can hang or crash the crawl. */
import { fork } from 'node:child_process';
import pLimit from 'p-limit';
import type { FileText } from '../file-text.js';
import { PDF_LIMITS, type PdfJob, type PdfLimits, type PdfMessage } from './limits.js';

const inTurn = pLimit(2);

function readInChild(job: PdfJob): Promise<FileText> {
  return new Promise((resolve, reject) => {
    const child = fork(new URL('./process.js', import.meta.url), {
      execArgv: [],
      serialization: 'advanced',
      stdio: 'ignore',
    });
    const pages: string[] = [];
    let title = '';
    const end = (cutShort?: string): void => {
      resolve({ title, text: pages.filter(Boolean).join('\n'), cutShort });
      child.kill('SIGKILL');
    };
    child.on('message', (message: PdfMessage) => {
      if (message.kind === 'end') end(message.cutShort);
      else if (message.kind === 'page') pages.push(message.text);
      else title = message.text;
    });
    child.on('error', reject).on('exit', () => end('the PDF could not be read: its parser crashed'));
    child.send(job, () => {});
    // A crawl that is stopped does not wait for it.
    child.unref();
    child.channel?.unref();
  });
}

export async function pdfText(body: Uint8Array, limits: PdfLimits = PDF_LIMITS): Promise<FileText> {
  if (body.length <= limits.bytes) return inTurn(readInChild, { body, limits });
  return { title: '', text: '', cutShort: `the text of a PDF over ${limits.bytes / 2 ** 20} MB is not read` };
}
