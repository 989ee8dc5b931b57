/** What a page is compared with others by. Pure. */
import { createHash } from 'node:crypto';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Content } from '../model.js';
import { hashText, mix } from '../text/hash.js';
import type { Passage, TermCounts } from '../text/passages.js';
import { maskRelativeTimes, withStableTimes } from '../text/relative-times.js';
import { termsOf } from '../text/words.js';
import { withoutFragment } from '../urls/normalise.js';
import { placeOf } from '../urls/places.js';
import { isCalendarTerm } from './figures.js';
import { minHashKeys } from './min-hash.js';

export interface Fingerprint {
  /** Alike for exact copies. */
  readonly digest: number;
  /** Alike for the routes of one document that differ in their titles alone. */
  readonly untitledDigest: number;
  /** Alike for pages with the same first heading, pictures, files and fields, which near copies must be. */
  readonly outlineHash: number;
  /** Near copies share some of these. */
  readonly minHashKeys: readonly number[];
  /** Alike for pages with the same words, apart from numbers, dates and the words of their own addresses. */
  readonly wordsHash: number;
  /** The lines of its main text, but for those that only offer other views of it. A file is one line. */
  readonly lines: readonly (readonly [hash: number, length: number])[];
  /** The hashes of its distinct words and numbers, if it has any and its address has a query. */
  readonly terms?: readonly number[];
  /** The hash of the words in its title and first heading. A file has none. */
  readonly name?: number;
  /** The hashes of the parts that each make a page new: a picture, a file, its fields or an item. */
  readonly marks: readonly number[];
}

export interface ComparedContent
  extends Pick<Content, 'title' | 'mainText' | 'headings' | 'media' | 'fields' | 'items'> {
  readonly times?: Content['times'];
  readonly asideText?: string;
  /** The names of the files that it offers, from `offeredFiles`. */
  readonly files?: readonly string[];
  /** From `viewLabels`. */
  readonly viewLabels?: readonly string[];
}

const FILE_NAME =
  /^[^?#]*\/([^/?#]+\.(?:pdf|zip|gz|xz|7z|rar|exe|msi|dmg|apk|deb|rpm|docx?|xlsx?|pptx?|csv|epub|mp[34]|jpe?g|png))(?:[?#]|$)/i;

/** Pages that only say "Download" differ in what that leads to. A mirror has the same names in another folder. */
export const offeredFiles = (links: Content['links']): string[] =>
  links.flatMap(({ url, inMenu }) => (inMenu ? [] : (FILE_NAME.exec(url)?.[1] ?? [])));

/** The labels of a page's links to other views of itself, which keep its path and add or change a parameter. */
export function viewLabels(links: Content['links'], pageUrl: string): string[] {
  const namesIn = (url: string): string[] => url.match(/(?<=[?&])[^=&#]+/g) ?? [];
  const [place, names] = [placeOf(pageUrl), namesIn(pageUrl)];
  const isView = (url: string): boolean => placeOf(url) === place && names.every((name) => namesIn(url).includes(name));
  return links.flatMap(({ url, text }) => (isView(url) ? text : []));
}

/** A filter's label, such as "Red (3)", differs from view to view, and makes none of them new. */
function linesBesideViews(text: string, labels: readonly string[] = []): string[] {
  const words = new Set(labels.flatMap((label) => label.split(' ')));
  return text.split('\n').filter((line) => !line.split(' ').every((word) => words.has(word)));
}

/** A page with no more words than this is new by its pictures alone, as in a gallery. */
const MOST_CAPTION_WORDS = 100;

export const digestOf = (data: string | Uint8Array): number =>
  createHash('sha256').update(data).digest().readUIntBE(0, 6);

export function fingerprintOfFile(body: Uint8Array): Fingerprint {
  const digest = digestOf(body);
  return {
    digest,
    untitledDigest: digest,
    outlineHash: 0,
    minHashKeys: [],
    wordsHash: digest,
    lines: [[digest, body.length]],
    marks: [],
  };
}

/** The key of a page that stands `at` an address, or `names` it as its canonical one. */
export const addressKey = (relation: 'at' | 'names', url: string, { outlineHash }: Fingerprint): number =>
  mix(hashText(`${relation} ${url}`), outlineHash);

function wordsHashOf(url: string, terms: Iterable<string>, media: readonly string[] = []): number {
  const inAddress = new Set(termsOf(unescapeUrl(url.replace(/^[^?]*/, ''))));
  let sum = 0;
  for (const term of terms) {
    if (!/\d/.test(term) && !isCalendarTerm(term) && !inAddress.has(term)) sum = (sum + mix(1, hashText(term))) >>> 0;
  }
  return media.map(hashText).reduce(mix, sum);
}

export function fingerprintOfPage(
  url: string,
  content: ComparedContent,
  passages: readonly Passage[],
  counts: TermCounts,
): Fingerprint {
  const words: string[] = [];
  for (const passage of passages) for (const { term, isPart } of passage.words) if (!isPart) words.push(term);
  const { media, fields, files = [], items = [] } = content;
  const shown = maskRelativeTimes(JSON.stringify([media, fields, ...files, ...items]));
  const mainText = withStableTimes(content.mainText, content.times);
  const text = mainText + maskRelativeTimes(content.asideText ?? '');
  const outline = `${shown}${content.headings[0] ?? ''}`;
  return {
    digest: digestOf(`${content.title}\n${shown}\n${text}`),
    untitledDigest: digestOf(`${withoutFragment(url)}\n${shown}\n${text}`),
    outlineHash: hashText(outline),
    minHashKeys: minHashKeys(words, outline),
    wordsHash: wordsHashOf(url, counts.keys(), words.length > MOST_CAPTION_WORDS ? [] : content.media),
    lines: linesBesideViews(mainText, content.viewLabels).map((line) => [hashText(line), line.length]),
    terms: counts.size && url.includes('?') ? [...counts.keys()].map(hashText) : undefined,
    name: wordsHashOf(url, new Set(termsOf(`${content.title} ${content.headings[0] ?? ''}`))),
    marks: [...media, ...files, fields, ...items].map((part) => hashText(maskRelativeTimes(JSON.stringify(part)))),
  };
}
