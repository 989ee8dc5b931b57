/** The words by which a pager's controls are known. Pure. */

const ONWARD =
  /\b(more|next|older|show all|view all|mehr|weiter|nächste|suivante?|siguiente|mais)\b|\bmás|voir plus|更多|下一?[页頁]|展[开開]全部|もっと|次へ|더 ?보기|다음|ещ[её]|далее|^[>›→⟩❯▶]$/i;
const EARLIER = /^([<‹«←❮]\s*)?(prev(ious)?|first|last|newer)( page)?(\s*»)?$|^(上一?|首|尾|末)[页頁]$|^[<‹«←❮◀]$/i;

export const leadsOnward = (label: string): boolean => label.length < 50 && ONWARD.test(label);
export const isPageNumber = (label: string): boolean =>
  /^(page |第)?\s*\d{1,5}\s*[页頁]?$/i.test(label) || EARLIER.test(label);
