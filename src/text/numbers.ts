/** Reads a number as people write it. Pure. */

const NUMBER =
  /(?<sign>(?<![\p{L}\p{N}])[-−](?=\p{Sc}?\d))?\p{Sc}?(?<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|(?<![\p{L}.])\.\d+)(?<unit> ?[万萬亿億]|[kK](?!\p{L}))?/u;
const UNITS: Readonly<Record<string, number>> = { k: 1e3, K: 1e3, 万: 1e4, 萬: 1e4, 亿: 1e8, 億: 1e8 };
/** These write 1.299 for a thousand and more, and 1,299 for a little over one. */
const DECIMAL_COMMA = /^(de|fr|es|it|pt|nl|ru|uk|pl|cs|tr|sv|da|nb|no|fi|id|vi|ro|hu|el)\b/i;

/** The first number in a text, or null. `language` decides only where three digits follow the one separator. */
export function numberIn(text: string, language = ''): number | null {
  const { sign = '', digits, unit = '' } = NUMBER.exec(text.normalize('NFKC'))?.groups ?? {};
  if (!digits) return null;
  const marks: string[] = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  const mayBeThousands = marks.length === 1 && /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits);
  const isDecimal = mayBeThousands
    ? (last === ',') === DECIMAL_COMMA.test(language)
    : marks.indexOf(last ?? '') === marks.length - 1;
  const at = last && isDecimal ? digits.lastIndexOf(last) : digits.length;
  const value = Number(`${sign && '-'}${digits.slice(0, at).replace(/\D/g, '')}.${digits.slice(at + 1)}0`);
  return Number((value * (UNITS[unit.trim()] ?? 1)).toPrecision(15));
}
