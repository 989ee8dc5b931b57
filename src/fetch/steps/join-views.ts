/** One capture from a page and the pages that its steps or its handler led to. Pure. */
import type { Extraction } from '../../config/extraction.js';
import { readHtml, withLinks } from '../../content/page.js';
import { itemsOfPages } from '../../content/view-items.js';
import { composeDocuments } from '../../extract/views/documents.js';
import { TooLargeError } from '../../limits.js';
import type { PageCapture } from '../../model.js';

function joinedDocument(
  base: PageCapture,
  later: readonly PageCapture[],
  encoding: string,
  extraction: Extraction,
): PageCapture {
  try {
    const html = composeDocuments(base, later, encoding);
    return { ...base, html, content: readHtml({ html, url: base.url, encoding }, extraction).content };
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    return { ...base, cutShort: `the text that its steps led to was left out: ${error.message}` };
  }
}

export function joinViews(
  base: PageCapture,
  later: readonly PageCapture[],
  encoding: string,
  extraction: Extraction,
): PageCapture {
  if (!later.length) return base;
  const views = [base, ...later];
  const page = joinedDocument(base, later, encoding, extraction);
  const content = withLinks(
    page.content,
    views.flatMap((view) => view.content.links),
  );
  // Each view was read by itself, so that the rows of two searches cannot be taken for one row that changed.
  const items = content.items && itemsOfPages(views, encoding, extraction);
  const cutShort = page.cutShort ?? later.find((view) => view.cutShort)?.cutShort;
  return { ...page, content: items ? { ...content, items } : content, cutShort };
}
