import { stringify } from 'yaml';
import { ExportFolder } from './folder.js';
import { LocalLinks, markdownPath } from './local-links.js';
import { type MarkdownPage, markdownPages, UNPRINTABLE } from './page-markdown.js';
import type { Selection } from './selection.js';

/** YAML readers refuse control characters, and some take the separators for line breaks. */
const printable = (_key: unknown, value: unknown): unknown =>
  typeof value === 'string' ? value.replace(UNPRINTABLE, '').replace(/[\u2028\u2029\ufeff]/g, ' ') : value;

export function documentOf({ record, url, name, author, publishedAt, markdown }: MarkdownPage): string {
  const { description, language, fetchedAt, relevance, fields, cutShort } = record;
  const facts = {
    url,
    title: name,
    author,
    published: publishedAt,
    description: description || undefined,
    language: language || undefined,
    fetchedAt,
    relevance,
    cutShort,
    fields: Object.keys(fields ?? {}).length ? fields : undefined,
  };
  // Version 1.1 quotes the texts, such as "no" and dates, that older readers would take for something else.
  return `---\n${stringify(facts, printable, { lineWidth: 0, version: '1.1' })}---\n\n${markdown}\n`;
}

/** The documents one after another. */
export function* markdown(selection: Selection): Generator<string> {
  for (const page of markdownPages(selection)) yield `${documentOf(page)}\n`;
}

/** Writes a file a page, and gives each page with its document once its file is there. */
export async function* writePages(selection: Selection, dir: string): AsyncGenerator<[MarkdownPage, string]> {
  const folder = new ExportFolder(dir, selection, 'markdown');
  const links = selection.options.localLinks ? new LocalLinks(selection) : undefined;
  for (const page of markdownPages(selection)) {
    const document = documentOf(links ? { ...page, markdown: links.rewrite(page) } : page);
    const kept = await folder.writeDocument(markdownPath(page.record), document, page.record.url);
    yield [page, links ? documentOf(page) : kept];
  }
  await folder.finish();
}

export async function writeMarkdownFolder(selection: Selection, dir: string): Promise<void> {
  for await (const _page of writePages(selection, dir));
}
