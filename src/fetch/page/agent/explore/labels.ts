/** What a control's words suggest. They set the order of trying, and keep some controls from being tried at all. */
import { CONTROL_ORDER, SIGN_OUT_LABEL } from '../../../../verdicts/vocabulary.js';

const ONWARD =
  /\b(more|next|older|show all|view all|mehr|weiter|nächste|suivante?|siguiente|mais)\b|\bmás|voir plus|更多|下一?[页頁]|展[开開]全部|もっと|次へ|더 ?보기|다음|ещ[её]|далее|^[>›→⟩❯▶]$/i;
const BACKWARD =
  /^([<‹←❮]\s*)?(go )?(back|close|cancel|return|zurück|retour|volver)\b|^(返回|[关關][闭閉]|取消|戻る|назад)|^[×✕✖]$/i;
const EARLIER = /^([<‹«←❮]\s*)?(prev(ious)?|first|last|newer)( page)?(\s*»)?$|^(上一?|首|尾|末)[页頁]$|^[<‹«←❮◀]$/i;
/** These work a tool and show no content, however long their label is. */
const TOOL =
  /^(copy (link|url|code|to)|try (it|this)|(test|send) (a |the )?request|authori[sz]e|(scroll |go )?(back )?to top)\b/i;

export const leadsOnward = (label: string): boolean => label.length < 50 && ONWARD.test(label);
export const leadsBack = (label: string): boolean => label.length < 30 && BACKWARD.test(label);
export const isPageNumber = (label: string): boolean =>
  /^(page |第)?\s*\d{1,5}\s*[页頁]?$/i.test(label) || EARLIER.test(label);

export function wouldChangeSomething(label: string): boolean {
  const words = label.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');
  return SIGN_OUT_LABEL.test(words) || CONTROL_ORDER.test(words) || TOOL.test(words);
}
