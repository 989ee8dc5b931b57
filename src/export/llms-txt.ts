/** A crawl as the llms.txt proposal (https://llmstxt.org) describes a site: a title, a summary and lists of links. */
import { join } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import type { PageRecord } from '../model.js';
import { ScratchSet } from '../store/scratch.js';
import { markdownPath } from './local-links.js';
import { escapeMarkdown } from './markdown/convert.js';
import { writePages } from './markdown.js';
import { hasText, UNPRINTABLE } from './page-markdown.js';
import { replaceByStream, replaceWithText } from './replace-file.js';
import type { Selection } from './selection.js';

const NOTE_CHARS = 200;
const SECTION_DEPTH = 3;

function line(text = ''): string {
  const characters = [
    ...text
      .slice(0, 4 * NOTE_CHARS)
      .replace(/\s+/g, ' ')
      .replace(UNPRINTABLE, '')
      .trim(),
  ];
  return escapeMarkdown(characters.slice(0, NOTE_CHARS).join('') + (characters.length > NOTE_CHARS ? '…' : ''));
}

/** The folders above a page, in its path and its route. */
function sectionOf(href: string, homeHost: string): string {
  const { host, pathname, hash } = new URL(href);
  const path = `${pathname}/${hash.replace(/^#!?|\?.*/g, '')}`
    .split('/')
    .filter((name) => name && !/^index\.\w+$/.test(name));
  const folders = path
    .slice(0, -1)
    .slice(0, SECTION_DEPTH)
    .map((name) => unescapeUrl(name));
  return line([...(host === homeHost ? [] : [host]), ...folders].join(' / '));
}

/** The lists are sorted on disk, so that a large crawl takes no more memory than a small one. */
class Index {
  readonly #entries = new ScratchSet();
  readonly #home: Partial<PageRecord>;
  readonly #host: string;
  #count = 0;

  constructor(private readonly selection: Selection) {
    const { records } = selection.store;
    const [first] = records.ids();
    this.#home = (first && records.withoutText(first)) || {};
    this.#host = URL.parse(this.#home.finalUrl ?? this.#home.url ?? '')?.host ?? '';
  }

  add({ url, finalUrl = url, description, summary }: PageRecord, href: string): void {
    const name = line(this.selection.names.of(url) || unescapeUrl(finalUrl));
    const note = line(description && description !== this.#home.description ? description : summary);
    const entry = `- [${name}](${href.replace(/\(/g, '%28').replace(/\)/g, '%29')})${note && `: ${note}`}`;
    this.#entries.add([sectionOf(finalUrl, this.#host), String(this.#count++).padStart(10, '0'), entry].join('\t'));
  }

  heading(): string {
    const about = line(this.#home.description || this.#home.summary);
    return `# ${line(this.#home.title || this.#host) || 'Pages'}\n${about && `\n> ${about}\n`}`;
  }

  *lines(): Generator<string> {
    yield this.heading();
    let current: string | undefined;
    for (const text of this.#entries.sorted()) {
      const [section, , entry] = text.split('\t');
      // Readers of llms.txt skip a section that is named exactly "Optional".
      if (section !== current) yield `\n## ${section === 'Optional' ? 'Optional /' : section || 'Pages'}\n\n`;
      current = section;
      yield `${entry}\n`;
    }
  }

  close(): void {
    this.#entries.close();
  }
}

/** llms.txt alone, with links to the site. */
export function* llmsTxt(selection: Selection): Generator<string> {
  const index = new Index(selection);
  try {
    for (const record of selection.records()) if (hasText(record)) index.add(record, record.finalUrl ?? record.url);
    yield* index.lines();
  } finally {
    index.close();
  }
}

/** llms.txt, the Markdown files that it links to, and all of those in llms-full.txt. */
export async function writeLlmsFolder(selection: Selection, dir: string): Promise<void> {
  const index = new Index(selection);
  async function* documents(): AsyncGenerator<string> {
    yield index.heading();
    for await (const [page, document] of writePages(selection, dir)) {
      index.add(page.record, encodeURI(markdownPath(page.record)));
      yield `\n${document}`;
    }
  }
  try {
    await replaceByStream(join(dir, 'llms-full.txt'), (file) => pipeline(documents(), file));
    await replaceWithText(join(dir, 'llms.txt'), index.lines());
  } finally {
    index.close();
  }
}
