/** The numbers on a page that may be data: prices, readings, times. Dates and runs that count upwards are none. Pure. */
import { hashText } from '../text/hash.js';
import { wordsOf } from '../text/words.js';

export interface Figure {
  /** A hash of the word before it and of how many figures have followed that word so far. */
  readonly place: number;
  readonly value: string;
}

const CALENDAR_LOCALES = ['en', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'ru'];
const HAN_DATE = /^(?:星期|礼拜|周|农历)?[〇零一二三四五六七八九十廿初正腊年月日天号火水木金土曜]*$/;
const NUMERIC_DATE = /\b\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\b\d{4}[-/]\d\d\b|\b\d\d?\/\d{4}\b|\d+\s?[年月日号周]/g;
const WORD_OR_NUMBER = /\p{L}+|\d+(?:[.,:]\d+)*/gu;
const DAYS_IN_ANY_MONTH = Array.from({ length: 28 }, (_, day) => day + 1);
const WEEKS_IN_A_YEAR = 53;

let calendarWords: ReadonlySet<string> | undefined;

function namesOfMonthsAndDays(): Set<string> {
  // The first days of the months of a year fall on every day of the week.
  const days = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 1));
  const names = CALENDAR_LOCALES.flatMap((locale) =>
    (['long', 'short'] as const).flatMap((length) =>
      days.map(new Intl.DateTimeFormat(locale, { month: length, weekday: length }).format),
    ),
  );
  return new Set(wordsOf(`${names.join(' ')} week`).map(({ term }) => term));
}

/** Takes a term, as `wordsOf` gives it. */
export function isCalendarTerm(term: string): boolean {
  calendarWords ??= namesOfMonthsAndDays();
  return calendarWords.has(term) || HAN_DATE.test(term);
}

const isCalendarWord = (word = ''): boolean => wordsOf(word).some(({ term }) => isCalendarTerm(term));

export function figuresIn(text: string): Figure[] {
  const pieces = text.replace(NUMERIC_DATE, ' ').match(WORD_OR_NUMBER) ?? [];
  const numbers = pieces.flatMap((piece, at) => (piece < ':' ? { at, value: Number(piece) } : []));
  const values = new Set(numbers.map(({ value }) => value));
  const isMonthGrid = DAYS_IN_ANY_MONTH.every((day) => values.has(day));
  const figures: Figure[] = [];
  const afterWord = new Map<string, number>();
  let word = '';
  for (const [index, { at, value }] of numbers.entries()) {
    const before = pieces[at - 1] ?? '';
    if (before >= ':') word = before;
    const next = (steps: number): boolean => numbers[index + steps]?.value === value + steps;
    const isCounting = (next(-1) && (next(-2) || next(1))) || (next(1) && next(2));
    const isDayOrWeek = Number.isInteger(value) && value <= WEEKS_IN_A_YEAR;
    const isYear = /^\d{4}$/.test(pieces[at] as string);
    const isDate =
      (isDayOrWeek && (isMonthGrid || isCalendarWord(before) || isCalendarWord(pieces[at + 1]))) ||
      (isYear && (isCalendarWord(before) || (before < ':' && isCalendarWord(pieces[at - 2]))));
    if (isCounting || isDate) continue;
    const nth = (afterWord.get(word) ?? 0) + 1;
    afterWord.set(word, nth);
    figures.push({ place: hashText(`${word} ${nth}`), value: pieces[at] as string });
  }
  return figures;
}
