/** Saved pages as Markdown documents with front matter. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { PageRecord } from '../model.js';
import { fileStem } from '../urls/file-names.js';
import { escapeMarkdown, markdownOf } from './markdown/convert.js';
import type { Selection } from './selection.js';

function documentOf(record: PageRecord, { store }: Selection): string {
  const { title = '', description, language, fetchedAt, relevance, fields, html, mainText = '', contentType } = record;
  const url = record.finalUrl ?? record.url;
  const facts = {
    url,
    title,
    description: description || undefined,
    language: language || undefined,
    fetchedAt,
    relevance,
    fields: Object.keys(fields ?? {}).length ? fields : undefined,
  };
  const menus = store.pages.menus.of(new URL(url).host);
  const asItIs = contentType === 'text/markdown' ? mainText : undefined;
  const body =
    html === undefined ? (asItIs ?? escapeMarkdown(mainText)) : markdownOf({ html, url, title, mainText, menus });
  // Version 1.1 quotes the texts, such as "no" and dates, that older readers would take for something else.
  const frontMatter = stringify(facts, { lineWidth: 0, version: '1.1' });
  return `---\n${frontMatter}---\n\n${body.replace(/[^\P{Cc}\n\t]/gu, '').trim()}\n`;
}

const hasText = ({ html, mainText }: PageRecord): boolean => Boolean(html || mainText);

/** The documents one after another. */
export function* markdown(selection: Selection): Generator<string> {
  for (const record of selection.records()) if (hasText(record)) yield `${documentOf(record, selection)}\n`;
}

/** A file a page, named as its HTML is in the crawl's folder. */
export async function writeMarkdownFolder(selection: Selection, dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  for (const record of selection.records()) {
    if (!hasText(record)) continue;
    const stem = /^pages\/(.*)\.html$/.exec(record.file ?? '')?.[1] ?? fileStem(record.url);
    const path = join(dir, `${stem}.md`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, documentOf(record, selection));
  }
}
