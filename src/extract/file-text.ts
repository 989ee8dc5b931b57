/** The text and links of a file that is not HTML, where it has any. */
import { LIMITS } from '../limits.js';
import type { FileCapture, Link } from '../model.js';
import { DOCUMENT_LIMITS, type DocumentLimits, type DocumentPart } from './documents/job.js';
import { readDocument } from './documents/read.js';
import { documentType, isMarkdown } from './file-type.js';
import { bareLink, withoutAnchor } from './links.js';
import { decodeBody, mediaType } from './parse.js';
import { resolveLink } from './resolve.js';

export interface FileText {
  readonly title: string;
  readonly text: string;
  readonly headings?: readonly string[];
  readonly links?: readonly Link[];
  /** Names the limit or the fault that kept some or all of the text from being read. */
  readonly cutShort?: string;
}

type File = Pick<FileCapture, 'url' | 'headers' | 'body'>;

const TEXTUAL = /^text\/|[/+](json|xml|yaml)$/;

async function partsOf({ url, headers, body }: File, limits: DocumentLimits): Promise<DocumentPart[]> {
  const declared = headers['content-type'];
  const proven = documentType(body);
  const isPdf = declared?.includes('pdf') && Buffer.from(body.subarray(0, 1024)).includes('%PDF-');
  if (isPdf || proven === 'application/pdf') return readDocument({ kind: 'pdf', body, limits });
  if (proven) return readDocument({ kind: 'office', body, limits });
  const hasMarkup = isMarkdown(url, declared);
  if (!hasMarkup && !TEXTUAL.test(mediaType(declared)?.essence ?? '')) return [];
  const { text } = decodeBody(body, declared);
  return [{ text, ...(hasMarkup && (await import('./documents/markdown.js')).readMarkdown(text, url, limits)) }];
}

export async function fileText(file: File, limits: DocumentLimits = DOCUMENT_LIMITS): Promise<FileText> {
  const parts = await partsOf(file, limits);
  const links = parts
    .flatMap((part) => part.links ?? [])
    .flatMap(({ href, text }) => {
      const url = resolveLink(href, { url: file.url, encoding: 'utf-8' });
      return url ? bareLink(withoutAnchor(url), 'link', text) : [];
    });
  const tooMany = links.length > LIMITS.linksPerPage ? `only ${LIMITS.linksPerPage} of its links were read` : undefined;
  return {
    title: parts.find(({ title }) => title)?.title ?? '',
    text: parts.flatMap(({ text }) => text || []).join('\n'),
    headings: parts.flatMap(({ headings }) => headings ?? []),
    links: links.slice(0, LIMITS.linksPerPage),
    cutShort: parts.find(({ cutShort }) => cutShort)?.cutShort ?? tooMany,
  };
}
