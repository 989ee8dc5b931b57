/** Rewrites CSS for a page that has neither its site nor its scripts. All else in it stays as it was written. Pure. */
import { string, tokenize, tokenTypes, url } from 'css-tree';

/** `guarded` is loaded only from the page's own origin, which a file on disk does not have. */
export type Use = 'sheet' | 'guarded' | 'plain';

/** A custom property may end up in any other, and its address is relative to the sheet that uses it. */
const GUARDED_PROPERTY = /^(--|(-webkit-)?mask|shape-outside$|filter$|clip-path$)/;
const TAKES_ADDRESSES = /^(url|src|(-webkit-)?image-set)\($/;
const NOTHING = 'data:,';
/** No script defines a custom element now. This always matches, and weighs the same as `:defined`. */
const AS_IF_DEFINED = 'nth-child(n)';

/** `addressOf` gives the new address of each one in `css`, or nothing if it is lost. */
export function rewriteCss(css: string, addressOf: (href: string, use: Use) => string | undefined): string {
  const source = css.replace(/^\uFEFF?@charset "[^"]*";/i, '');
  const parts: string[] = [];
  const functions: string[] = [];
  /** The at-rule or property that the present statement began with. */
  let subject = '';
  let previous = -1;
  const quoted = (href: string): string => {
    if (!href || /^(#|data:)/i.test(href)) return string.encode(href);
    const use = subject === '@import' ? 'sheet' : GUARDED_PROPERTY.test(subject) ? 'guarded' : 'plain';
    return string.encode(addressOf(href, use) ?? NOTHING);
  };
  const rewritten = (type: number, text: string): string => {
    if (subject === '@namespace') return text;
    if (type === tokenTypes.Url) return `url(${quoted(url.decode(text))})`;
    if (type === tokenTypes.Ident && previous === tokenTypes.Colon && text === 'defined') return AS_IF_DEFINED;
    const within = functions.at(-1);
    const isAddress = type === tokenTypes.String && (within ? TAKES_ADDRESSES.test(within) : subject === '@import');
    return isAddress ? quoted(string.decode(text)) : text;
  };
  tokenize(source, (type, start, end) => {
    const text = source.slice(start, end);
    parts.push(rewritten(type, text));
    previous = type;
    if (type === tokenTypes.Function || type === tokenTypes.LeftParenthesis) functions.push(text.toLowerCase());
    else if (type === tokenTypes.RightParenthesis) functions.pop();
    else if (type === tokenTypes.Ident || type === tokenTypes.AtKeyword) subject ||= text.toLowerCase();
    else if (text === ';' || text === '{' || text === '}') subject = '';
  });
  return parts.join('');
}
