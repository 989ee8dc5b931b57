/** What is stored of a page that is saved. Pure. */
import { contentLinksOf, offersOf } from '../dedup/comparable.js';
import { digestOf } from '../dedup/fingerprint.js';
import type { FileCapture, Item, PageCapture } from '../model.js';
import type { FilePaths } from '../store/files.js';
import type { SavedPage } from '../store/pages.js';
import type { Analysis } from './analyse.js';

export function savedPageOf(
  capture: PageCapture | FileCapture,
  { file: read, summary, keywords, terms, language, tokens, fingerprint }: Analysis,
  { file = '', mhtml, pdf, snapshot, archive }: FilePaths,
  {
    pushed,
    ...decided
  }: { readonly links: readonly string[]; readonly similarTo?: string; readonly pushed?: readonly Item[] },
): SavedPage {
  const content = capture.kind === 'page' ? capture.content : undefined;
  const { title = '', text = '', headings } = content ?? read ?? {};
  const { author, publishedAt, modifiedAt, description, fields, jsonLd, openGraph } = content ?? {};
  const items = pushed?.length ? [...(content?.items ?? []), ...pushed] : content?.items;
  const cutShort = capture.kind === 'page' ? capture.cutShort : read?.cutShort;
  const details = {
    ...{ author, publishedAt, modifiedAt, description },
    keywords: content?.keywords.length ? content.keywords : keywords,
    ...{ language, summary, headings, ...decided, fields, items, jsonLd, openGraph, cutShort },
    ...{ mhtml, pdf, snapshot, archive },
  };
  return {
    file,
    kind: content?.kind ?? 'file',
    title,
    text,
    mainText: content?.mainText ?? text,
    details,
    responses: capture.kind === 'page' ? capture.responses : undefined,
    terms,
    tokens,
    // The digest for duplicates stands for the texts, the fields and the items.
    changeDigest: digestOf(
      JSON.stringify([fingerprint.digest, content && [contentLinksOf(content), offersOf(content)]]),
    ),
  };
}

/** As JSON, with the address that they are for. Null unless the server's answer alone is known to give this page. */
export function validatorsOf(capture: PageCapture | FileCapture, address: string): string | null {
  const { etag, 'last-modified': lastModified } = capture.headers;
  const isTrusted = (capture.kind === 'file' || capture.isStatic) && (etag || lastModified);
  return isTrusted ? JSON.stringify({ etag, lastModified, url: address }) : null;
}
