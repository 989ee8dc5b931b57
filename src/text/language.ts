import { franc } from 'franc-min';
import { ENGLISH_STOP_WORDS } from './stop-words.js';

const SAMPLE_CHARS = 400;
/** Statistics of letters say nothing reliable about less. */
const LEAST_CHARS = 40;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** One of these characters says about as much as three letters. */
function eastAsian(sample: string): string | undefined {
  if (!/[\u3040-\ud7af]/.test(sample)) return undefined;
  const han = countOf(/\p{sc=Han}/gu, sample);
  const kana = countOf(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu, sample);
  const hangul = countOf(/\p{sc=Hangul}/gu, sample);
  if (3 * (han + kana + hangul) < countOf(/[a-z]/gi, sample)) return undefined;
  return hangul > han + kana ? 'ko' : kana > han / 10 ? 'ja' : 'zh';
}

/**
 * A BCP 47 tag, or '' if the text is too short to tell. What the page declares stands, unless its text is Chinese,
 * Japanese or Korean under another name, as it is on many sites built from an English template.
 */
export function languageOf(text: string, declared = ''): string {
  const from = Math.max(0, (text.length - SAMPLE_CHARS) >> 2);
  const sample = text.slice(from, from + SAMPLE_CHARS);
  if (/^(zh|ja|ko|yue|cmn)\b/i.test(declared)) return declared;
  const known = eastAsian(sample) ?? declared;
  if (known) return known;
  const words = sample.toLowerCase().split(/\s+/);
  const english = new Set(words.filter((word) => word.length > 2 && ENGLISH_STOP_WORDS.has(word)));
  if (english.size >= Math.max(2, words.length / 15)) return 'en';
  const code = franc(sample, { minLength: LEAST_CHARS });
  return code === 'und' ? '' : new Intl.Locale(code).language;
}
