/** Streams the URLs out of a sitemap: XML, an index, RSS, Atom or plain text, each gzipped or not. */
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DecodeStream } from 'encoding-sniffer';
import { Parser } from 'htmlparser2';
import { LIMITS, TooLargeError } from '../limits.js';

export interface SitemapEntry {
  readonly kind: 'page' | 'sitemap';
  readonly url: string;
  /** The latest moment at which the page may have changed, where the entry has a date. */
  readonly modifiedAt?: number;
}

interface Reader {
  write(text: string): void;
  end(): void;
}

type Emit = (entry: SitemapEntry) => void;

/** The elements whose text is a URL, as `parent>name`. An image's or a video's `loc` has another parent. */
const URL_ELEMENTS: Readonly<Record<string, SitemapEntry['kind']>> = {
  'url>loc': 'page',
  'sitemap>loc': 'sitemap',
  'item>link': 'page',
};
const ENTRY = /^(url|sitemap|item|entry)$/;
const DATE = /^(url|item|entry)>(lastmod|pubdate|date|updated|published)$/;
const MOST_DEPTH = 100;
/** A day with no time lasts until its end in the westernmost time zone. */
const WHOLE_DAY_MS = 36 * 3_600_000;

const timeOf = (date: string): number => Date.parse(date) + (date.includes(':') ? 0 : WHOLE_DAY_MS);

function xmlReader(emit: Emit): Reader {
  const open: string[] = [];
  let text = '';
  let found: SitemapEntry[] = [];
  let modifiedAt = 0;
  const parser = new Parser(
    {
      onopentag(name, attributes): void {
        const local = name.replace(/^.*:/, '').toLowerCase();
        const isAtomLink =
          local === 'link' && open.at(-1) === 'entry' && (attributes.rel ?? 'alternate') === 'alternate';
        const isTranslation = local === 'link' && open.at(-1) === 'url' && 'hreflang' in attributes;
        if ((isAtomLink || isTranslation) && attributes.href) found.push({ kind: 'page', url: attributes.href });
        if (open.push(local) > MOST_DEPTH) throw new TooLargeError(`it nests more than ${MOST_DEPTH} elements`);
        text = '';
      },
      ontext(part): void {
        if (text.length <= LIMITS.urlLength) text += text ? part : part.trimStart();
      },
      onclosetag(_name, isImplied): void {
        const path = open.slice(-2).join('>');
        const kind = URL_ELEMENTS[path];
        if (kind && text && !isImplied) found.push({ kind, url: text.trim() });
        if (DATE.test(path)) modifiedAt = Math.max(modifiedAt, timeOf(text.trim()) || 0);
        if (!ENTRY.test(open.pop() ?? '') || open.some((name) => ENTRY.test(name))) return;
        for (const entry of found) emit(modifiedAt ? { ...entry, modifiedAt } : entry);
        [found, modifiedAt] = [[], 0];
      },
    },
    { xmlMode: true },
  );
  return parser;
}

function lineReader(emit: Emit): Reader {
  let rest = '';
  const write = (text: string): void => {
    const lines = (rest + text).split(/[\r\n]/);
    rest = (lines.pop() ?? '').slice(0, LIMITS.urlLength + 1);
    for (const line of lines) if (/^\s*https?:\/\//i.test(line)) emit({ kind: 'page', url: line.trim() });
  };
  return { write, end: () => write('\n') };
}

/** Servers label `.gz` sitemaps in every possible way, so the first bytes decide. */
async function* unzipped(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunks = body[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<Buffer> {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  yield* first.value[0] === 0x1f ? pipeline(Readable.from(all()), createGunzip(), () => {}) : all();
}

/** Yields the entries in batches as they arrive, so that a sitemap that breaks midway keeps its first part. */
export async function* parseSitemap(body: AsyncIterable<Buffer>): AsyncGenerator<SitemapEntry[]> {
  const batch: SitemapEntry[] = [];
  const emit: Emit = (entry) => void batch.push(entry);
  let reader: Reader | undefined;
  let length = 0;
  const texts = pipeline(Readable.from(unzipped(body)), new DecodeStream({ defaultEncoding: 'utf-8' }), () => {});
  for await (const text of texts as AsyncIterable<string>) {
    length += text.length;
    if (length > LIMITS.sitemapBytes) throw new TooLargeError(`it is larger than ${LIMITS.sitemapBytes} bytes`);
    if (text.trim()) reader ??= text.trimStart().startsWith('<') ? xmlReader(emit) : lineReader(emit);
    reader?.write(text);
    if (batch.length) yield batch.splice(0);
  }
  reader?.end();
  if (batch.length) yield batch;
}
