/** An address without its parameters, so that `/login?next=/a` and `/login?next=/b` are one place. */
export const placeOf = (url: string): string => url.replace(/;[^/?#]*|\?[^#]*/g, '');

/** The page that a link leads to: a place in a page is that page. */
export const targetOf = (url: string): string => url.replace(/#(?![/!]).*/s, '');
