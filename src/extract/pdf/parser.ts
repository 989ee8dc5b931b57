/** The thread that parses a PDF. */
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { getDocumentProxy } from 'unpdf';
import { causeOf } from '../../errors.js';
import type { PdfJob, PdfMessage } from './limits.js';

const send = (message: PdfMessage): void => parentPort?.postMessage(message);

/** Many Chinese, Japanese and Korean PDFs name a standard character map instead of holding one. */
const CHARACTER_MAPS = join(dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json')), 'cmaps/');

/** A line of a PDF ends where the paper does: within a hyphenated word, or anywhere in Chinese. */
const unwrapped = (text: string): string =>
  text
    .replace(/[\u2f00-\u2fdf\ufb00-\ufb06]/g, (form) => form.normalize('NFKC'))
    .replace(/(?<=\p{Ll})-\n(?=\p{Ll})|(?<=\p{sc=Han})\n(?=\p{sc=Han})|\0/gu, '')
    .trim();

async function parse({ body, limits }: PdfJob): Promise<string | undefined> {
  const pdf = await getDocumentProxy(new Uint8Array(body), { cMapUrl: CHARACTER_MAPS, cMapPacked: true, verbosity: 0 });
  const { Title } = (await pdf.getMetadata()).info as { Title?: unknown };
  if (typeof Title === 'string') send({ kind: 'title', text: Title.replace(/[\s\0]+/g, ' ').trim() });
  let characters = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    if (number > limits.pages) return `only ${limits.pages} of the PDF's ${pdf.numPages} pages were read`;
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    const text = unwrapped(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''));
    send({ kind: 'page', text: text.slice(0, limits.characters - characters) });
    characters += text.length;
    if (characters > limits.characters) return `only ${limits.characters} characters of the PDF were read`;
  }
  return undefined;
}

send({
  kind: 'end',
  cutShort: await parse(workerData).catch((error) => `the PDF could not be read: ${causeOf(error)}`),
});
