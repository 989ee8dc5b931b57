/** How little a word says by itself, whatever the site: in "building a bird feeder", the subject is not building. */
import { createRequire } from 'node:module';
import { termsOf } from '../text/words.js';

const GENERIC_ENGLISH = `add advanced application article basic best build change common configure create data detail
  develop different document edit example feature find general get good guide handle help information introduction item
  kind learn list make manage method new news operation overview page part practice problem process program project read
  related run set simple start subject support system technique thing tip tool topic tutorial type understand use user
  various way work write`;
const GENERIC_WEIGHT = 0.5;
/** The IDFs, in the segmenter's table, of everyday Chinese words and of the names of subjects. */
const [EVERYDAY_IDF, SUBJECT_IDF] = [5, 9];

let english: ReadonlySet<string> | undefined;

function chineseIdf(term: string): number {
  const { idf } = createRequire(import.meta.url)('@node-rs/jieba/dict') as { idf: Uint8Array };
  const table = Buffer.from(idf.buffer, idf.byteOffset, idf.byteLength);
  const entry = `\n${term} `;
  const at = table.indexOf(entry);
  const from = at + Buffer.byteLength(entry);
  return at < 0 ? SUBJECT_IDF : Number.parseFloat(table.toString('latin1', from, from + 12));
}

/** 1 for a term that may well name a subject, and down to a half for one that is used about any. */
export function specificityOf(term: string): number {
  english ??= new Set(termsOf(GENERIC_ENGLISH));
  if (!/\p{sc=Han}/u.test(term)) return english.has(term) ? GENERIC_WEIGHT : 1;
  const share = (chineseIdf(term) - EVERYDAY_IDF) / (SUBJECT_IDF - EVERYDAY_IDF);
  return GENERIC_WEIGHT + (1 - GENERIC_WEIGHT) * Math.min(1, Math.max(0, share));
}
