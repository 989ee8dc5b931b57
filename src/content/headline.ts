/** A page's own title, without the name of its site. Pure. */

const SEPARATOR = /\s+[-–—·•:»/]+\s+|\s*[|｜]\s*|(?<=\p{sc=Han})[_-]|[_-](?=\p{sc=Han})/gu;

const folded = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Each way to cut a title in two at a separator. */
export const cutsOf = (title: string): (readonly [start: string, end: string])[] =>
  [...title.matchAll(SEPARATOR)].map(({ 0: mark, index }) => [title.slice(0, index), title.slice(index + mark.length)]);

/** What is left of a title beside the site's name, or else its part that is also the page's first heading. */
export function ownTitle(title: string, siteName = '', heading = ''): string {
  if (folded(title) === folded(heading)) return title;
  const cuts = cutsOf(title).flatMap(([start, end]) => [[start, end] as const, [end, start] as const]);
  const isHeading = (own: string): boolean => folded(own) === folded(heading) && folded(own) !== folded(siteName);
  const cut = cuts.find(([own]) => isHeading(own)) ?? cuts.find(([, rest]) => folded(rest) === folded(siteName));
  return cut?.[0] || title;
}

/** The title holds all of the name, whatever their case and punctuation. */
export const isNamedBy = (name: string, title: string): boolean =>
  folded(name) !== '' && folded(title).includes(folded(name));

/** Metadata may give a summary or a teaser as the headline, so a name counts if the title or the heading has it too. */
export const confirmedName = (names: readonly string[], title: string, heading = ''): string =>
  names.find((name) => isNamedBy(name, title) || isNamedBy(name, heading)) ?? title;
