/** A saved page, made fit to show: no scripts, no network and no origin. What the crawl kept of its look is embedded. */
import { staticPage } from '../export/static/page.js';
import { type Files, lookOf, resourcesOf } from '../export/static/resources.js';
import type { PageRecord } from '../model.js';

/** This alone stops scripts and fetches, even where the snapshot is opened outside its frame. */
export const SNAPSHOT_POLICY =
  "sandbox; default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:; media-src data:; frame-src data:; form-action 'none'; frame-ancestors 'self'";

export function snapshotOf(record: PageRecord, files: Files): string | undefined {
  const html = lookOf(files, record);
  return html && staticPage(html, record.finalUrl ?? record.url, { resources: resourcesOf(files, record) }).html;
}
