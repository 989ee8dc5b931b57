/**
 * Groups URLs by their shape. A page's tools are mostly its own address with something added, so a link is read against
 * the page that it stood on: what it takes from there is masked. Pure.
 */
import { unescape as unescapeUrl } from 'node:querystring';
import { nameOf, originOf } from './parameters.js';

/** Both are spelled like an address, with `*` for what is masked. */
export interface Pattern {
  /** Its folder and the names of its parameters, such as `/index.php?action&title`. */
  readonly shape: string;
  /** The same with the values that are its own, such as `/index.php?action=edit&title=*`. */
  readonly variant: string;
}

interface Address {
  /** With those of its hash route. */
  readonly segments: readonly string[];
  readonly pairs: readonly string[];
}

/** Escapes have digits too, yet spell words. */
const NUMBER = /%[\dA-F]{2}|(\d+)/g;

const withoutNumbers = (text: string): string => text.replace(NUMBER, (found, digits) => (digits ? '0' : found));
const hasNumber = (text: string): boolean => /\d/.test(text.replace(/%[\dA-F]{2}/g, ''));
const wordsIn = (text: string): string[] => unescapeUrl(unescapeUrl(text)).match(/[\p{L}\p{N}]+/gu) ?? [];

function addressOf(url: string): Address {
  const rest = url.slice(originOf(url).length + 1);
  const pairs = (rest.match(/\?[^#]*/g) ?? []).flatMap((query) => query.slice(1).split('&'));
  return { segments: rest.replace(/\?[^#]*/g, '').split('/'), pairs: pairs.filter(Boolean).sort() };
}

const spell = (url: string, segments: readonly string[], pairs: readonly string[]): string =>
  `${originOf(url)}/${segments.join('/')}${pairs.length ? `?${[...new Set(pairs)].join('&')}` : ''}`;

const maskNumbered = (segment: string): string => (hasNumber(segment) ? '*' : segment);

/** The page's own name: the last segment of its path. */
const pageNameOf = ({ segments }: Address): string => segments.findLast(Boolean) ?? '';

function maskPageName(segment: string, page: Address): string {
  const name = pageNameOf(page);
  return name && (segment === name || segment.endsWith(`:${name}`)) ? `${segment.slice(0, -name.length)}*` : segment;
}

function maskEcho(pair: string, pageWords: ReadonlySet<string>): string {
  const words = wordsIn(pair.slice(nameOf(pair).length));
  return words.length && words.every((word) => pageWords.has(word)) ? `${nameOf(pair)}=*` : pair;
}

/**
 * The pattern of a link from `pageUrl` to `url`, both normalised. The links of a page that had nothing new are views of a
 * view, whose parameters come in every combination. With `isFromView`, they share one shape.
 */
export function patternOf(url: string, pageUrl: string, isFromView = false): Pattern {
  const [link, page] = [addressOf(url), addressOf(pageUrl)];
  const changed = link.pairs.filter((pair) => !page.pairs.includes(pair));
  const [spelled, pageSpelled] = [spell(url, link.segments, link.pairs), spell(pageUrl, page.segments, page.pairs)];
  // A step in a series, such as the next month, says nothing of the step after it.
  if (withoutNumbers(spelled) === withoutNumbers(pageSpelled))
    return { shape: spell(url, link.segments.map(maskNumbered), changed.map(nameOf)), variant: url };

  const segments = link.segments.map((segment) => maskPageName(segment, page));
  const isEcho = segments.some((segment, at) => segment !== link.segments[at]);
  const nameAt = link.pairs.length || isEcho ? -1 : segments.findLastIndex(Boolean);
  const folder = segments.map((segment, at) => (at === nameAt ? '*' : maskNumbered(segment)));
  const pageWords = new Set(wordsIn(pageUrl.slice(originOf(pageUrl).length)));
  const values = changed.map((pair) => maskEcho(pair, pageWords));
  const names = link.pairs.length && (isFromView || !changed.length) ? ['*'] : changed.map(nameOf);
  return {
    shape: spell(url, isFromView && link.segments.join('/') === page.segments.join('/') ? ['*'] : folder, names),
    variant: spell(
      url,
      nameAt < 0 ? folder : folder.with(nameAt, segments[nameAt] as string),
      values.length ? values : names,
    ),
  };
}

/** Whether a link combines parameters, one of them new to its page and no number, as sorts and filters do and pagers do not. */
export function combinesParameters(url: string, pageUrl: string): boolean {
  const [{ pairs }, page] = [addressOf(url), addressOf(pageUrl)];
  return pairs.length > 1 && pairs.some((pair) => !page.pairs.includes(pair) && !/=[\d-]+$/.test(pair));
}
