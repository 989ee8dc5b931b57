/** Pages that say "not found" with a good status. That is only a claim, until there is evidence for it. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import type { Capture, Content, PageCapture, SkipReason } from '../model.js';
import { placeOf } from '../urls/places.js';
import { NOT_FOUND_TEXT } from './vocabulary.js';

const LONGEST_CLAIM = 120;
/** A site's name may be a heading above the claim. */
const HEADINGS_READ = 3;
const IMPOSSIBLE_NAME = 'dowser-no-such-page-7f3a9c';
/** The part of an address that chooses the page: its last parameter's value, or else its last name. */
const LAST_NAME = /(?<=[?&][^=&#]*=)[^&#]*$|(?<=[/!])[^/?#.]*(?=(\.\w{2,5}|\/)?(\?[^=#]*)?$)/;

/** A title and its parts, such as "Not found" of "Not found | Shop". */
export const titleParts = (title: string): string[] => [title, ...title.split(/\s+[-–—·:]\s+|\s*[|｜_]\s*/)];

const isClaim = (text: string): boolean => text.length < LONGEST_CLAIM && NOT_FOUND_TEXT.test(text);

const pathOf = (url: string): string => url.replace(/^\w+:\/\/[^/]*/, '');

const nameIn = (url: string): string => unescapeUrl(LAST_NAME.exec(pathOf(url))?.[0] ?? '');

/** The lines of the main text that are neither a link's label nor the page's own address. */
function ownLines({ mainText, links }: Content, url: string): string[] {
  const labels = new Set(links.map(({ text }) => text));
  const name = nameIn(url);
  const lines = mainText.split('\n').filter((line) => line && !labels.has(line));
  return name ? lines.map((line) => line.replaceAll(name, IMPOSSIBLE_NAME)) : lines;
}

/** The words in which a page says that it is not there. */
export function notFoundClaim({ content, status }: PageCapture, linkedUrl: string): string | undefined {
  // A page at /status/404 is about that status.
  if (status >= 300 || /\b404\b(?!\d)|not.?found/i.test(pathOf(linkedUrl))) return undefined;
  const { title, headings, mainText } = content;
  const ends = [mainText.split('\n', 1)[0] ?? '', mainText.slice(mainText.lastIndexOf('\n') + 1)];
  return [...titleParts(title), ...headings.slice(0, HEADINGS_READ), ...ends].find(isClaim);
}

const softNotFound = (claim: string, evidence: string): SkipReason => ({
  reason: 'soft-404',
  message: `the page says "${claim}"${evidence}`,
});

/** By the page alone: it has nothing to say besides, or the request for its own data found nothing. */
export function provenNotFound(page: PageCapture, linkedUrl: string): SkipReason | undefined {
  const claim = notFoundClaim(page, linkedUrl);
  if (!claim) return undefined;
  if (ownLines(page.content, '').every(isClaim)) return softNotFound(claim, '');
  const name = nameIn(page.url);
  const missing = page.diagnostics?.failedRequests.find(
    ({ url, status }) => (status === 404 || status === 410) && name !== '' && nameIn(url) === name,
  );
  return missing && softNotFound(claim, `, and ${missing.url} is missing`);
}

/** An address beside this one that cannot exist. Pages that differ only in their last name share it. */
export function impossibleUrlBeside(url: string): string {
  const path = pathOf(url);
  return url.slice(0, url.length - path.length) + path.replace(LAST_NAME, IMPOSSIBLE_NAME);
}

/** By what the site has given for `impossibleUrlBeside(linkedUrl)`. */
export function matchedNotFound(page: PageCapture, linkedUrl: string, answer: Capture): SkipReason | undefined {
  const claim = notFoundClaim(page, linkedUrl);
  const known = new Set(answer.kind === 'page' ? answer.content.mainText.split('\n') : []);
  const isAlike =
    answer.kind === 'redirect'
      ? placeOf(answer.to) === placeOf(page.url) && placeOf(page.url) !== placeOf(linkedUrl)
      : [linkedUrl, ''].some((url) => ownLines(page.content, url).every((line) => known.has(line)));
  return claim && isAlike ? softNotFound(claim, ', as one that cannot exist does') : undefined;
}
