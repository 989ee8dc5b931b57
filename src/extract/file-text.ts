import type { FileCapture } from '../model.js';
import { decodeBody, mediaType } from './parse.js';
import { pdfText } from './pdf/text.js';

export interface FileText {
  readonly title: string;
  readonly text: string;
  /** Names the limit or the fault that kept some or all of the text from being read. */
  readonly cutShort?: string;
}

const TEXTUAL = /^text\/|[/+](json|xml|yaml)$/;

/** The text of a file that is not HTML, where it has any. */
export async function fileText({ body, headers }: FileCapture): Promise<FileText> {
  const type = headers['content-type'];
  // Servers often send a PDF as plain bytes, so its own mark decides.
  const markAt = Buffer.from(body.subarray(0, 1024)).indexOf('%PDF-');
  if (markAt === 0 || (markAt > 0 && type?.includes('pdf'))) return pdfText(body);
  return { title: '', text: TEXTUAL.test(mediaType(type)?.essence ?? '') ? decodeBody(body, type).text : '' };
}
