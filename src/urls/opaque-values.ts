/** Finds the machine-made values in an address: ids, signatures and tokens. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';

export interface UrlValue {
  readonly value: string;
  /** The parameter that has it. Absent for a segment of the path. */
  readonly name?: string;
}

/** A shorter value is too easy to guess to serve as a secret, and too likely to turn up by chance. */
export const MIN_SECRET_CHARS = 8;
/** Words keep to one case, and names have a number at most at one end. Random characters keep changing their class. */
const CLASS_CHANGE = /\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z]{2})/g;
const MIN_CLASS_CHANGES = 3;
const LONGER_THAN_A_WORD = /[a-zA-Z\d]{20}/;

export function isOpaque(value: string): boolean {
  if (value.length < MIN_SECRET_CHARS || /[^!-~]/.test(value)) return false;
  return LONGER_THAN_A_WORD.test(value) || (value.match(CLASS_CHANGE)?.length ?? 0) >= MIN_CLASS_CHANGES;
}

/** The segments of the path, and the names and values of the query, that are long enough to be secrets. A route's count too. */
export function longValuesIn(href: string): UrlValue[] {
  const values: UrlValue[] = [];
  for (const part of href.replace(/^[^/]*\/\/[^/]*/, '').split('#')) {
    const [path = '', ...queries] = part.split(/[?&;]/);
    for (const segment of path.split('/')) values.push({ value: segment });
    for (const pair of queries) {
      const [name = '', ...value] = pair.split('=');
      values.push({ name, value: value.join('=') }, { name: '', value: name });
    }
  }
  return values
    .filter(({ value }) => value.length >= MIN_SECRET_CHARS)
    .map(({ name, value }) => ({ name, value: unescapeUrl(value) }));
}
