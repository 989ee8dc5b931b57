/** Puts a page ahead of the hits that only repeat its words: listings, raw files, and its own versions and views. */
import type { Ranked, SearchIndex } from '../../store/search-index.js';
import type { Phrase } from './query.js';
import { matchingLine } from './snippet.js';

export type Vector = Readonly<Record<string, number>>;

/** A page adds its own few words to those of the file that it shows. */
const MIN_SAME_WORDS_COSINE = 0.75;
/** Pages with the same words score much alike, so a source is looked for among this many hits after its copy. */
const HITS_SEARCHED = 50;
/** Pages share a shorter line, such as a label, without being copies. */
const MIN_PASSAGE_BYTES = 40;

export function cosine(a: Vector, b: Vector): number {
  const product = Object.entries(a).reduce(
    (sum, [term, weight]) => sum + (Object.hasOwn(b, term) ? weight * (b[term] ?? 0) : 0),
    0,
  );
  return product && product / (Math.hypot(...Object.values(a)) * Math.hypot(...Object.values(b)));
}

/** A line is the same in a page, its source and a diff of that, but for the marks around its words. */
const wordsOf = (line: string): string => line.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();

function holdsMost(whole: ReadonlySet<string>, part: ReadonlySet<string>): boolean {
  let balance = 0;
  for (const line of part) balance += whole.has(line) ? line.length : -line.length;
  return balance > 0;
}

/** `matches` are best first. A hit that is put after a page takes that page's score. */
export function* sourcesFirst(
  index: SearchIndex,
  matches: readonly Ranked[],
  phrases: readonly Phrase[],
): Generator<Ranked> {
  let places: Map<number, number> | undefined;
  const contentTerms = new Map<number, Vector>();
  const lines = new Map<number, Set<string>>();

  const termsIfContent = (id: number): Vector => {
    if (!contentTerms.has(id)) contentTerms.set(id, (index.kind(id) === 'content' && index.terms(id)) || {});
    return contentTerms.get(id) as Vector;
  };

  const linesOf = (id: number): ReadonlySet<string> => {
    if (!lines.has(id)) lines.set(id, new Set(index.page(id)?.mainText.split('\n').map(wordsOf)));
    return lines.get(id) as Set<string>;
  };

  function pageShowing(file: number, ids: readonly number[]): number | undefined {
    const terms = index.terms(file) ?? {};
    return ids.findLast((id) => cosine(terms, termsIfContent(id)) >= MIN_SAME_WORDS_COSINE);
  }

  /** The page nearest the seeds that has most of a hit's text, and its matching line. One that links to it by its title only lists it. */
  function pageHolding(hit: number, ids: readonly number[]): number | undefined {
    const nearest = index.nearestFirst(ids);
    const holders = nearest
      .slice(0, nearest.indexOf(hit))
      .filter((id) => index.kind(id) === 'content' && holdsMost(linesOf(id), linesOf(hit)));
    const passage = holders.length ? wordsOf(matchingLine(index.page(hit)?.mainText ?? '', phrases)) : '';
    if (Buffer.byteLength(passage) < MIN_PASSAGE_BYTES) return undefined;
    return holders.find((id) => linesOf(id).has(passage) && !index.linksByTitle(id, hit));
  }

  /** The place of the hit that this one repeats. */
  function placeOfSource(id: number, place: number): number {
    const kind = index.kind(id);
    if (kind === 'listing') {
      places ??= new Map(matches.map((match, at) => [match.id, at]));
      const later = index.linkedFrom(id).flatMap((linked) => {
        const at = places?.get(linked) ?? -1;
        return at > place && index.kind(linked) === 'content' ? at : [];
      });
      return later.reduce((last, at) => Math.max(last, at), place);
    }
    const ids = matches.slice(place, place + 1 + HITS_SEARCHED).map((match) => match.id);
    return place + ids.indexOf((kind === 'file' ? pageShowing(id, ids) : undefined) ?? pageHolding(id, ids) ?? id);
  }

  const heldFor = new Map<number, number[]>();
  for (const [place, { id, score }] of matches.entries()) {
    const source = placeOfSource(id, place);
    const group = [id, ...(heldFor.get(place) ?? [])];
    if (source === place) yield* group.map((each) => ({ id: each, score }));
    else if (!heldFor.get(source)?.push(...group)) heldFor.set(source, group);
  }
}
