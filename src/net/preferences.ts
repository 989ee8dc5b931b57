/** Tells a cookie that only repeats a link's address, as `lang=fr` repeats `?to=fr`, from one that the crawl should keep. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';

/** A longer value is a token or a page's name, not a choice. */
const LONGEST_CHOICE = 12;
const LONGEST_COOKIE = 64;

const plain = (text: string): string => unescapeUrl(text).toLowerCase().replace(/["']/g, '').replaceAll('_', '-');
const isChoice = (text: string): boolean => text !== '' && text.length <= LONGEST_CHOICE;

/** Gives a test of whether a cookie's value comes from this address: from its query, its path or its route. */
export function valuesFrom(href: string): (cookieValue: string) => boolean {
  const { pathname, search, hash } = new URL(href);
  const queries = [search, /[^#?]*=.*/.exec(hash.slice(hash.indexOf('?') + 1))?.[0]];
  const inQuery = queries.flatMap((query) => [...new URLSearchParams(query).values()].map(plain)).filter(isChoice);
  // A number in a path names a page.
  const inPath = `${pathname}/${hash.slice(1)}`
    .split(/[/?]/)
    .map(plain)
    .filter((segment) => isChoice(segment) && /\D/.test(segment));
  const choices = new Set([...inQuery, ...inPath]);
  return (cookieValue) => {
    if (cookieValue.length > LONGEST_COOKIE) return false;
    const value = plain(cookieValue);
    const language = /^([a-z]{2,3})-[a-z]{2,4}$/.exec(value)?.[1] ?? '';
    // One cookie may hold several settings, as `lang=fr&size=2` does.
    const settings = [...value.matchAll(/[=:]([a-z][a-z-]+)(?![a-z\d])/g)].map(([, setting = '']) => setting);
    return [value, language, ...settings].some((each) => choices.has(each));
  };
}
