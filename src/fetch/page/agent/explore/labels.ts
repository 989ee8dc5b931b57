/** What a control's words suggest. They set the order of trying, and keep some controls from being tried at all. */
import { SIGN_OUT_LABEL } from '../../../../verdicts/unsafe.js';

const ONWARD =
  /\b(more|next|older|show all|view all|mehr|weiter|nächste|suivante?|siguiente|mais)\b|\bmás|voir plus|更多|下一?[页頁]|展[开開]全部|もっと|次へ|더 ?보기|다음|ещ[её]|далее|^[>›→⟩❯▶]$/i;
const BACKWARD =
  /^([<‹←❮]\s*)?(go )?(back|close|cancel|return|zurück|retour|volver)\b|^(返回|[关關][闭閉]|取消|戻る|назад)|^[×✕✖]$/i;
const EARLIER = /^([<‹«←❮]\s*)?(prev(ious)?|first|last|newer)( page)?(\s*»)?$|^(上一?|首|尾|末)[页頁]$|^[<‹«←❮◀]$/i;
/** A verb with at most two more words is an order to the site. A longer label is more likely the title of a page. */
const ORDER =
  /^(delete|remove|destroy|buy|purchase|pay|check ?out|place order|add to|(un)?subscribe|(un)?follow|(un|dis)?like|(up|down)?vote|send|submit|save|publish|confirm|accept|agree|allow|reset|execute|download|export|upload|print|share|copy|report|löschen|kaufen|supprimer|acheter|eliminar|comprar|удалить|купить)( \S+){0,2}$/i;
/** These work a tool and show no content, however long their label is. */
const TOOL =
  /^(copy (link|url|code|to)|try (it|this)|(test|send) (a |the )?request|authori[sz]e|(scroll |go )?(back )?to top)\b/i;
const ORDER_IN_CJK =
  /^(立即|确认|確認)?(删除|刪除|移除|清空|购买|購買|支付|结算|加入|订阅|关注|收藏|点赞|投票|发送|提交|保存|发布|确定|同意|接受|下载|下載|导出|上传|打印|分享|复制|举报|削除|購入|送信|삭제|구매).{0,3}$/;

export const leadsOnward = (label: string): boolean => label.length < 50 && ONWARD.test(label);
export const leadsBack = (label: string): boolean => label.length < 30 && BACKWARD.test(label);
export const isPageNumber = (label: string): boolean =>
  /^(page |第)?\s*\d{1,5}\s*[页頁]?$/i.test(label) || EARLIER.test(label);

export function wouldChangeSomething(label: string): boolean {
  const words = label.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');
  return SIGN_OUT_LABEL.test(words) || ORDER.test(words) || TOOL.test(words) || ORDER_IN_CJK.test(words);
}
