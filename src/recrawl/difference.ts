/**
 * Whether two versions of a page differ, and how. Both are read from their HTML by today's rules and options, so that
 * an upgrade or a new `--drop` is no change. Pure.
 */
import { selectAll } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import type { Extraction } from '../config/extraction.js';
import { readDocument } from '../content/page.js';
import { type Comparable, type ContentLink, comparableOf } from '../dedup/comparable.js';
import { documentOf, elementsOf } from '../extract/document.js';
import { NOTES } from '../extract/notes.js';
import { groupBy } from '../group-by.js';
import type { ComparedTexts } from '../store/recrawls.js';

export interface ComparisonRules {
  /** Both versions are read as if at this address, so that their relative links agree. */
  readonly url: string;
  readonly extraction: Extraction;
  readonly ignoreParam?: readonly string[];
  /** The earlier version was saved in format 1 or 2. */
  readonly isOfEarlierFormat?: boolean;
}

type Pair<T> = readonly [before: T, after: T];

/** If more of a dialog's lines than this are replaced, it has changed, and was not just opened further. */
const MAX_FOLDED_SHARE = 0.1;
/** Earlier formats did not note what a style hides, shows, strikes out or sets as code. */
const STYLE_NOTES = [NOTES.hidden, NOTES.shown, NOTES.struck, NOTES.code];

function read(html: string, { url, extraction, ignoreParam, isOfEarlierFormat }: ComparisonRules): Comparable {
  const document = documentOf(html);
  if (isOfEarlierFormat)
    for (const { attribs } of elementsOf(document)) for (const note of STYLE_NOTES) delete attribs[note];
  // Fields and items are read from any part of a page, so a dropped part is emptied too.
  for (const element of extraction.drop?.flatMap((selector) => selectAll<AnyNode, Element>(selector, document)) ?? [])
    element.children = [];
  return comparableOf(readDocument(document, { url, encoding: 'utf-8' }, extraction).content, ignoreParam);
}

/** The links whose label the other version has too, but never with their address. */
function linksUnlike(links: readonly ContentLink[], others: readonly ContentLink[]): string[] {
  const labelled = groupBy(others, ({ label }) => label);
  const lineOf = ({ label, url }: ContentLink): string => `link ${JSON.stringify(label)}: ${url}`;
  const known = new Set(others.map(lineOf));
  return [...new Set(links.filter(({ label }) => labelled.has(label)).map(lineOf))].filter((line) => !known.has(line));
}

const spacedAlike = (lines: readonly string[]): string => lines.join(' ').replace(/\s+/g, ' ');
/** Format 1 kept what frames and exploring showed after the rest, and spaced its text by other rules. */
const inAnyOrder = (lines: readonly string[]): string =>
  lines
    .map((line) => line.replace(/\s+/g, ''))
    .sort()
    .join('');

/** A copy button shows a tick for a while after it is pressed. */
const withoutMark = (line: string): string => line.replace(/\p{So}$/u, '');

function comparedLines([beforeHtml, afterHtml]: Pair<string>, rules: ComparisonRules): Pair<string[]> {
  const [a, b] = [read(beforeHtml, rules), read(afterHtml, rules)];
  return [
    [...a.lines, ...linksUnlike(a.links, b.links)],
    [...b.lines, ...linksUnlike(b.links, a.links)],
  ];
}

/**
 * Exploring may open more of a dialog on one visit than on another, which adds lines and replaces a few folded ones.
 * Earlier releases explored by other rules, so their dialogs are no evidence at all.
 */
function differByExploring(pages: Pair<string>, lines: Pair<string[]>, rules: ComparisonRules): boolean {
  if (!pages.some((html) => html.includes(NOTES.overlay))) return false;
  const drop = [...(rules.extraction.drop ?? []), `[${NOTES.overlay}]`];
  const [before, after] = comparedLines(pages, { ...rules, extraction: { ...rules.extraction, drop } });
  if (spacedAlike(before) !== spacedAlike(after)) return false;
  if (rules.isOfEarlierFormat) return true;
  const [fewer, more] = lines[0].length < lines[1].length ? lines : [lines[1], lines[0]];
  const [kept, keptUnmarked] = [new Set(more), new Set(more.map(withoutMark))];
  const replaced = fewer.filter(
    (line) => !kept.has(line) && !kept.has(withoutMark(line)) && !keptUnmarked.has(line),
  ).length;
  return !replaced || (fewer.length < more.length && replaced <= MAX_FOLDED_SHARE * (fewer.length - before.length));
}

/** Many feeds date themselves at each request. The dates of their entries stay. */
export const withoutFeedDate = (text: string): string =>
  text.replace(/<(rss|feed)\b[\s\S]{0,5000}?<(item|entry|\/channel|\/feed)\b/, (head) =>
    head.replace(/<(pubDate|lastBuildDate|updated)>[^<]*<\/\1>/g, ''),
  );

/** The two texts that a diff is made of, or nothing if they are the same. */
export function differenceOfLines(before: readonly string[], after: readonly string[]): ComparedTexts | undefined {
  return spacedAlike(before) === spacedAlike(after) ? undefined : [before.join('\n'), after.join('\n')];
}

/** Throws a TooLargeError for a page past one of the limits. */
export function differenceOfPages(
  beforeHtml: string,
  afterHtml: string,
  rules: ComparisonRules,
): ComparedTexts | undefined {
  if (beforeHtml === afterHtml) return undefined;
  const [before, after] = comparedLines([beforeHtml, afterHtml], rules);
  if (rules.isOfEarlierFormat && inAnyOrder(before) === inAnyOrder(after)) return undefined;
  const texts = differenceOfLines(before, after);
  return texts && !differByExploring([beforeHtml, afterHtml], [before, after], rules) ? texts : undefined;
}
