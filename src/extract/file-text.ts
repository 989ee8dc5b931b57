import type { FileCapture } from '../model.js';
import { decodeBody, mediaType } from './parse.js';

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
  return { title: '', text: TEXTUAL.test(mediaType(type)?.essence ?? '') ? decodeBody(body, type).text : '' };
}
