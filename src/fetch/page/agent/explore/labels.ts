/** What a control's words suggest. They set the order of trying, and keep some controls from being tried at all. */
import { CONTROL_ORDER, SIGN_OUT_LABEL } from '../../../../verdicts/vocabulary.js';

const BACKWARD =
  /^([<‹←❮]\s*)?(go )?(back|close|cancel|return|zurück|retour|volver)\b|^(返回|[关關][闭閉]|取消|戻る|назад)|^[×✕✖]$/i;
/** These work a tool and show no content, however long their label is. */
const TOOL =
  /^(copy (link|url|code|to)|try (it|this)|(test|send) (a |the )?request|authori[sz]e|(scroll |go )?(back )?to top)\b/i;

export const leadsBack = (label: string): boolean => label.length < 30 && BACKWARD.test(label);

export function wouldChangeSomething(label: string): boolean {
  const words = label.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');
  return SIGN_OUT_LABEL.test(words) || CONTROL_ORDER.test(words) || TOOL.test(words);
}
