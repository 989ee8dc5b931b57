/** An address without its parameters, so that `/login?next=/a` and `/login?next=/b` are one place. */
export const placeOf = (url: string): string => url.replace(/;[^/?#]*|\?[^#]*/g, '');
