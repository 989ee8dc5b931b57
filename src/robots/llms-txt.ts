/** The pages that a site lists in its /llms.txt. */
import { fileText } from '../extract/file-text.js';
import { LIMITS, TooLargeError } from '../limits.js';
import type { HeaderMap } from '../model.js';
import { readBody } from '../net/http-client.js';
import type { SitemapEntry } from './sitemap-parser.js';

/** An app may answer every address with its shell, which lists nothing. */
export async function* parseLlmsTxt(
  url: string,
  headers: HeaderMap,
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<SitemapEntry[]> {
  const type = headers['content-type'] ?? '';
  if (/html/i.test(type)) return;
  const body = await readBody(chunks, LIMITS.sitemapBytes);
  const { links = [], cutShort } = await fileText({
    url,
    body,
    headers: { 'content-type': type.replace(/^[^;]*/, 'text/markdown') },
  });
  yield links.map((link) => ({ kind: 'page', url: link.url }));
  if (cutShort) throw new TooLargeError(cutShort);
}
