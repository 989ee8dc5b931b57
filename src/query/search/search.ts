/** Finds saved pages by their words, or by their similarity to another. */
import { UsageError } from '../../errors.js';
import type { Ranked, SearchIndex } from '../../store/search-index.js';
import { fold, piecesOf } from '../../text/search-tokens.js';
import { cosine, sourcesFirst, type Vector } from './order.js';
import { expressionOf, type Phrase, parseLoosely, parseQuery } from './query.js';
import { type Snippet, snippetOf } from './snippet.js';

export interface SearchOptions {
  /** How many hits to give; 10 by default. */
  readonly limit?: number;
  /** How many of the best hits to pass over. */
  readonly offset?: number;
}

export interface SearchHit extends Snippet {
  readonly url: string;
  readonly title: string;
  /** Higher is better: BM25 for words, and a cosine from 0 to 1 for similar pages. */
  readonly score: number;
}

/** How many of a page's heaviest terms are weighted by IDF, and how many of those then make the query. */
const CANDIDATE_TERMS = 60;
const QUERY_TERMS = 12;
/** A term in this many pages is as common as any. */
const COMMON_PAGES = 3000;
const SIMILAR_CANDIDATES = 100;

function windowOf({ limit = 10, offset = 0 }: SearchOptions): { offset: number; end: number } {
  for (const [name, value] of Object.entries({ limit, offset }))
    if (!Number.isSafeInteger(value) || value < 0)
      throw new UsageError(`${name}: expected a whole number, 0 or more, but got ${value}`);
  return { offset, end: offset + limit };
}

export function hitsOf(index: SearchIndex, ranked: readonly Ranked[], phrases: readonly Phrase[]): SearchHit[] {
  return ranked.flatMap(({ id, score }) => {
    const page = index.page(id);
    return page ? [{ url: page.url, title: page.title, score, ...snippetOf(page.mainText, phrases) }] : [];
  });
}

export interface Matches {
  /** The best that were asked for. */
  readonly ranked: readonly Ranked[];
  readonly phrases: readonly Phrase[];
}

export function matchWords(index: SearchIndex, query: string, most: number): Matches {
  const tried = new Set(['']);
  for (const parse of [parseQuery, parseLoosely]) {
    const phrases = parse(query);
    const expression = phrases.map((phrase) => expressionOf(phrase)).join(' AND ');
    const ranked: Ranked[] = [];
    for (const hit of sourcesFirst(index, tried.has(expression) ? [] : index.best(expression), phrases))
      if (ranked.push(hit) >= most) break;
    if (ranked.length) return { ranked, phrases };
    tried.add(expression);
  }
  return { ranked: [], phrases: [] };
}

export function searchWords(index: SearchIndex, query: string, options: SearchOptions): SearchHit[] {
  const { offset, end } = windowOf(options);
  const { ranked, phrases } = matchWords(index, query, end);
  return hitsOf(index, ranked.slice(offset, end), phrases);
}

/** The index finds pages that share the page's most distinctive terms, and their term vectors put them in order. */
export function searchSimilar(index: SearchIndex, id: number, terms: Vector, options: SearchOptions): SearchHit[] {
  const { offset, end } = windowOf(options);
  const queryTerms = Object.entries(terms)
    .sort(([, a], [, b]) => b - a)
    .slice(0, CANDIDATE_TERMS)
    .flatMap(([term, weight]) => {
      const pieces = [...piecesOf(term)];
      // A term is a stem already.
      const expression = expressionOf({ pieces }, fold);
      const pages = pieces.length ? index.count(expression, COMMON_PAGES) : 0;
      return pages > 1 ? [{ expression, tfIdf: weight * Math.log(1 + COMMON_PAGES / pages) }] : [];
    })
    .sort((a, b) => b.tfIdf - a.tfIdf)
    .slice(0, QUERY_TERMS);
  if (!queryTerms.length) return [];
  const ranked = index
    .best(queryTerms.map(({ expression }) => expression).join(' OR '), end + SIMILAR_CANDIDATES)
    .map((each) => ({ id: each.id, score: cosine(terms, index.terms(each.id) ?? {}) }))
    .filter((each) => each.id !== id && each.score > 0)
    .sort((a, b) => b.score - a.score);
  return hitsOf(index, ranked.slice(offset, end), []);
}
