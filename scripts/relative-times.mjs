// Lists how each language that Intl knows spells a time in the past. That takes a second, so the build does it.

/** Intl lists no languages, so each code is asked for. These differ from their language's usual form by their script. */
const OTHER_SCRIPTS = ['zh-Hant', 'yue-Hans', 'sr-Latn', 'bs-Cyrl', 'uz-Cyrl'];
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'];
/** Among them is one for each plural form that a language may have. */
const COUNTS = [1, 2, 3, 4, 5, 7, 10, 11, 20, 21];

function locales() {
  const longer = (codes) => codes.flatMap((code) => [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => code + letter));
  const twoLetters = longer(longer(['']));
  return Intl.RelativeTimeFormat.supportedLocalesOf([...twoLetters, ...longer(twoLetters), ...OTHER_SCRIPTS]);
}

/** Each phrase has "0" for its count. A few languages spell some times to come as they do the past, and those are left out. */
function pastTimesIn(formats, unit) {
  const [past, future] = [new Set(), new Set()];
  for (const format of formats) {
    const spell = (count) => format.format(count, unit).replace(/\p{Nd}+/u, '0');
    if (unit === 'second' || unit === 'day') past.add(spell(-0));
    for (const count of COUNTS) past.add(spell(-count));
    future.add(spell(5));
  }
  return [...past].filter((phrase) => !future.has(phrase));
}

/** The phrases that count years, and all others. */
export function relativeTimes() {
  const [years, others] = [new Set(), new Set()];
  for (const locale of locales()) {
    const formats = ['long', 'short', 'narrow'].flatMap((style) =>
      ['auto', 'always'].map((numeric) => new Intl.RelativeTimeFormat(locale, { style, numeric })),
    );
    for (const unit of UNITS) {
      for (const phrase of pastTimesIn(formats, unit)) {
        // Some languages have only "-3 h". A brief word of one language is a name or a word of another: "Leo", "no".
        const isBrief = locale !== 'en' && /^[a-z]{1,4}$/i.test(phrase);
        if (!/^[\p{L}\d]/u.test(phrase) || (isBrief && unit === 'second')) continue;
        const found = unit === 'year' && phrase.includes('0') ? years : others;
        found.add(phrase);
        if (!isBrief) found.add(phrase.charAt(0).toUpperCase() + phrase.slice(1));
      }
    }
  }
  return { years: [...years], others: [...others] };
}
