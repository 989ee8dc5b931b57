/** What a page declares about itself: whether it is an article or a thread, and its headline, author and dates. Pure. */
import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import { isJsonLd, jsonOf } from '../extract/metadata.js';
import { squeeze } from '../extract/outline.js';

export interface Declared {
  readonly type?: 'article' | 'thread';
  /** What its metadata calls it, the likeliest first. */
  readonly names: readonly string[];
  /** The address under which it was published. */
  readonly url?: string;
  readonly siteName?: string;
  readonly author?: string;
  readonly publishedAt?: string;
  readonly modifiedAt?: string;
}

type Thing = Readonly<Record<string, unknown>>;

/** The types of schema.org. Its TechArticle and APIReference are manuals. */
const ARTICLE_TYPE = /^(?!Tech)\w*(Article|BlogPosting|Report|Review)$/;
const THREAD_TYPE = /(DiscussionForumPosting|QAPage|Question)$/;
const AUTHOR_NAMES = /^(author|article:author|dc(terms?)?[.:]creator|(parsely-|sailthru\.)author|byl)$/;
const PUBLISHED_NAMES = /published(_time)?$|pub(lish)?[-_]?date$|^(dc(terms?)?[.:])?(date|date\.issued|created)$/;
const MODIFIED_NAMES = /(modified|updated)(_time)?$/;
const MAX_AUTHOR_CHARS = 100;
const MAX_DEPTH = 3;

const isThing = (value: unknown): value is Thing => typeof value === 'object' && value !== null;
const typesOf = (thing: Thing): string[] => [thing['@type']].flat().map(String);
const textIn = (value: unknown): string | undefined => (typeof value === 'string' && squeeze(value)) || undefined;

function thingsIn(json: unknown, depth = 0): Thing[] {
  if (!isThing(json) || depth > MAX_DEPTH) return [];
  const inner = Array.isArray(json) ? json : [json['@graph'], json.mainEntity];
  return [...(Array.isArray(json) ? [] : [json]), ...inner.flatMap((each) => thingsIn(each, depth + 1))];
}

/** A date as ISO 8601. One with no time or no zone gets none, since the page did not say. */
export function isoDate(text = ''): string | undefined {
  const figures =
    /^\s*(\d{4})[-/.年]?(\d\d|\d(?!\d))[-/.月]?(\d\d?)日?(?:[T\s]\s*(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?\s*(Z|UTC|GMT|[+-]\d\d:?\d\d)?|(?!\d))/;
  const [, year, month = '', day = '', hour, minute, seconds = '', zone = ''] = figures.exec(text) ?? [];
  if (!year) {
    const words = /\p{L}{3,}\.? \d\d?,? \d{4}|\d\d? \p{L}{3,}\.?,? \d{4}/u.exec(text)?.[0];
    return (words && new Date(`${words} UTC`).toJSON()?.slice(0, 10)) || undefined;
  }
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const offset = zone.replace(/UTC|GMT/, 'Z').replace(/(\d\d):?(\d\d)/, '$1:$2');
  const iso = hour ? `${date}T${hour.padStart(2, '0')}:${minute}${seconds}${offset}` : date;
  return Number(year) > 1000 && !Number.isNaN(Date.parse(iso)) ? iso : undefined;
}

/** A name, without "By". An address, or a whole biography, is none. */
export function authorName(text = ''): string | undefined {
  const name = squeeze(text).replace(/^(by\b|作者[:：]?)\s*/i, '');
  return name && name.length <= MAX_AUTHOR_CHARS && !/^https?:/.test(name) ? name : undefined;
}

export function declaredBy(elements: readonly Element[]): Declared {
  const things = elements
    .filter(isJsonLd)
    .flatMap(jsonOf)
    .flatMap((json) => thingsIn(json));
  const metas = elements.flatMap(({ name, attribs }) =>
    name === 'meta' && attribs.content
      ? [attribs.property, attribs.name, attribs.itemprop].flatMap((key) =>
          key ? [[key.toLowerCase(), attribs.content] as const] : [],
        )
      : [],
  );
  const meta = (names: RegExp, read: (text?: string) => string | undefined = textIn): string | undefined =>
    metas.flatMap(([key, value]) => (names.test(key) && read(value)) || [])[0];
  const marked = elements.filter(({ attribs }) => attribs.itemprop ?? attribs.itemtype);
  const microdata = (name: string): string | undefined => {
    const element = marked.find(({ attribs }) => attribs.itemprop?.split(' ').includes(name));
    return element && (element.attribs.datetime ?? element.attribs.content ?? textContent(element));
  };
  const nameOf = (value: unknown): string | undefined => {
    if (!isThing(value)) return textIn(value);
    return textIn(value.name ?? things.find((each) => each['@id'] === value['@id'] && each.name)?.name);
  };

  const types = [
    ...things.flatMap(typesOf),
    ...marked.map(({ attribs }) => attribs.itemtype?.replace(/.*\//, '') ?? ''),
  ];
  const own = things.find((thing) => typesOf(thing).some((type) => ARTICLE_TYPE.test(type) || THREAD_TYPE.test(type)));
  const dated = own ?? things.find((thing) => typesOf(thing).includes('WebPage'));
  const authors = [own?.author].flat().flatMap((each) => authorName(nameOf(each)) ?? []);
  const publishedAt =
    isoDate(textIn(dated?.datePublished)) ?? meta(PUBLISHED_NAMES, isoDate) ?? isoDate(microdata('datePublished'));
  const isArticle =
    types.some((type) => ARTICLE_TYPE.test(type)) || meta(/^og:type$/) === 'article' || meta(/^article:published/);
  return {
    type: types.some((type) => THREAD_TYPE.test(type)) ? 'thread' : isArticle ? 'article' : undefined,
    names: [textIn(own?.headline), meta(/^og:title$/), textIn(own?.name)].filter((name) => name !== undefined),
    url: meta(/^og:url$/),
    siteName: meta(/^og:site_name$/) ?? nameOf(own?.publisher),
    author: authors.join(', ') || meta(AUTHOR_NAMES, authorName),
    publishedAt,
    modifiedAt:
      isoDate(textIn(dated?.dateModified)) ?? meta(MODIFIED_NAMES, isoDate) ?? isoDate(microdata('dateModified')),
  };
}
