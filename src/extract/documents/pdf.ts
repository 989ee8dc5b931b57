import { getDocumentProxy } from 'unpdf';
import { vendorPath } from '../../vendor.js';
import type { DocumentJob, DocumentPart } from './job.js';

/** Many Chinese, Japanese and Korean PDFs name a standard character map instead of holding one. */
const CHARACTER_MAPS = vendorPath('pdfjs-dist/cmaps/');

/** A line of a PDF ends where the paper does: within a hyphenated word, or anywhere in Chinese. */
const unwrapped = (text: string): string =>
  text
    .replace(/[\u2f00-\u2fdf\ufb00-\ufb06]/g, (form) => form.normalize('NFKC'))
    .replace(/(?<=\p{Ll})-\n(?=\p{Ll})|(?<=\p{sc=Han})\n(?=\p{sc=Han})|\0/gu, '')
    .trim();

export async function* partsOf({ body, limits }: DocumentJob): AsyncGenerator<DocumentPart> {
  const pdf = await getDocumentProxy(new Uint8Array(body), { cMapUrl: CHARACTER_MAPS, cMapPacked: true, verbosity: 0 });
  const { Title } = (await pdf.getMetadata()).info as { Title?: unknown };
  if (typeof Title === 'string') yield { title: Title.replace(/[\s\0]+/g, ' ').trim() };
  for (let number = 1; number <= Math.min(pdf.numPages, limits.pages); number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    // A relative address is given only as `unsafeUrl`.
    const annotations: { url?: string; unsafeUrl?: string; overlaidText?: string }[] = await page.getAnnotations();
    page.cleanup();
    yield {
      text: unwrapped(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('')),
      links: annotations.flatMap(({ unsafeUrl, url: href = unsafeUrl, overlaidText: text = '' }) =>
        href ? { href, text } : [],
      ),
    };
  }
  if (pdf.numPages > limits.pages)
    yield { cutShort: `only ${limits.pages} of the PDF's ${pdf.numPages} pages were read` };
}
