/** What is left of a page without its dates, counters and tokens. The pages of an endless calendar all have one gist. */
import { hashText, mix } from '../text/hash.js';
import type { Passage } from '../text/passages.js';
import { wordsOf } from '../text/words.js';

/** A page with this many figures that are neither dates nor a count upwards is a table of data. */
const LEAST_FIGURES = 10;
const DATE_OR_TIME = /\d+(?:[-/:年月]\d+)+|\d+\.\d+\.\d+/g;
const CALENDAR_LOCALES = ['en', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'ru'];
const HAN_DATE = /^(?:星期|礼拜|周|农历)?[〇零一二三四五六七八九十廿初正腊年月日天号火水木金土曜]*$/;

let calendarWords: ReadonlySet<string> | undefined;

function namesOfMonthsAndDays(): Set<string> {
  // The first days of the months of a year fall on every day of the week.
  const days = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 1));
  const names = CALENDAR_LOCALES.flatMap((locale) =>
    (['long', 'short'] as const).flatMap((length) =>
      days.map(new Intl.DateTimeFormat(locale, { month: length, weekday: length }).format),
    ),
  );
  return new Set(wordsOf(names.join(' ')).map(({ term }) => term));
}

function figuresIn(passages: readonly Passage[]): string[] {
  const text = passages.map((passage) => passage.text).join('\n');
  const numbers = text.replace(DATE_OR_TIME, ' ').match(/\b\d+(?:[.,]\d+)*\b/g) ?? [];
  const figures = numbers.filter((number, at) => Number(number) !== Number(numbers[at - 1]) + 1);
  return new Set(figures).size < LEAST_FIGURES ? [] : figures;
}

/** `media` are the addresses of what the page shows besides text, which is all that the pages of a gallery differ in. */
export function gistOf(passages: readonly Passage[], terms: Iterable<string>, media: readonly string[]): number {
  calendarWords ??= namesOfMonthsAndDays();
  let gist = 0;
  for (const term of terms) {
    if (!/\d/.test(term) && !calendarWords.has(term) && !HAN_DATE.test(term))
      gist = (gist + mix(1, hashText(term))) >>> 0;
  }
  return [...figuresIn(passages), ...media].map(hashText).reduce(mix, gist);
}
