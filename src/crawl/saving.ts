/** Keeps a page or a file: its record, its text and its terms. */
import { type FileText, fileText } from '../extract/file-text.js';
import type { FileCapture, PageCapture } from '../model.js';
import type { AttachmentPaths } from '../store/files.js';
import type { SavedPage } from '../store/pages.js';

export interface Keepable {
  readonly capture: PageCapture | FileCapture;
  readonly read: FileText;
  readonly links: readonly string[];
  readonly file: string;
  readonly attachments: AttachmentPaths;
}

export const textOf = async (capture: PageCapture | FileCapture): Promise<FileText> =>
  capture.kind === 'page' ? { ...capture.content, cutShort: capture.cutShort } : fileText(capture);

export function savedPageOf({ capture, read, links, file, attachments }: Keepable): SavedPage {
  const { mhtml, archive } = attachments;
  const { title, text, cutShort } = read;
  if (capture.kind === 'file') {
    return { file, isHtml: false, title, text, mainText: text, details: { links, cutShort, archive }, terms: {} };
  }
  const { mainText, description, keywords, language, fields, jsonLd, openGraph } = capture.content;
  const details = { description, keywords, language, links, fields, jsonLd, openGraph, cutShort, mhtml, archive };
  return { file, isHtml: true, title, text, mainText, details, terms: {} };
}
