/** Puts a page ahead of the hits that only repeat its words: the listings that quote it, and a raw file of its text. */
import type { Ranked, SearchIndex } from '../../store/search-index.js';

export type Vector = Readonly<Record<string, number>>;

/** A page adds its own few words to those of the file that it shows. */
const MIN_SAME_WORDS_COSINE = 0.75;
/** A page with a file's words scores much as the file does, so it is looked for among this many hits after the file. */
const HITS_SEARCHED = 50;

export function cosine(a: Vector, b: Vector): number {
  const product = Object.entries(a).reduce(
    (sum, [term, weight]) => sum + (Object.hasOwn(b, term) ? weight * (b[term] ?? 0) : 0),
    0,
  );
  return product && product / (Math.hypot(...Object.values(a)) * Math.hypot(...Object.values(b)));
}

/** `matches` are best first. A hit that is put after a page takes that page's score. */
export function* sourcesFirst(index: SearchIndex, matches: readonly Ranked[]): Generator<Ranked> {
  let places: Map<number, number> | undefined;
  const contentTerms = new Map<number, Vector>();

  const termsIfContent = ({ id }: Ranked): Vector => {
    if (!contentTerms.has(id)) contentTerms.set(id, (index.kind(id) === 'content' && index.terms(id)) || {});
    return contentTerms.get(id) as Vector;
  };

  /** The place of the last hit whose words this one repeats. */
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
    if (kind !== 'file') return place;
    const terms = index.terms(id) ?? {};
    const following = matches.slice(place + 1, place + 1 + HITS_SEARCHED);
    return place + 1 + following.findLastIndex((hit) => cosine(terms, termsIfContent(hit)) >= MIN_SAME_WORDS_COSINE);
  }

  const heldFor = new Map<number, number[]>();
  for (const [place, { id, score }] of matches.entries()) {
    const source = placeOfSource(id, place);
    if (source === place) yield* [id, ...(heldFor.get(place) ?? [])].map((each) => ({ id: each, score }));
    else if (!heldFor.get(source)?.push(id)) heldFor.set(source, [id]);
  }
}
